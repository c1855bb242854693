#include "charts/figure/theme.h"

#include "charts/figure/target_look.h"

#include <QGuiApplication>

#include <array>
#include <cmath>

namespace fernbench::charts {

Theme Theme::light() {
    return {false,    0xffffff, 0xf4f6f7, 0xd5dbdf, 0xe9edef,
            0x1c2529, 0x5d6b73, 0x00795c, 0xc21f4b, 0x2a78b8};
}

Theme Theme::dark() {
    return {true,     0x15191c, 0x1d2327, 0x364047, 0x262d32,
            0xe4eaed, 0x97a5ad, 0x1fa981, 0xff6b8b, 0x56b4e9};
}

Theme Theme::print() {
    return {false,    0xffffff,  0xf4f4f4,  0xbbbbbb, 0xe6e6e6, Qt::black,
            0x4a4a4a, Qt::black, Qt::black, 0x8c8c8c, true};
}

QColor Theme::colorOf(const Identity& identity) const {
    const TargetLook& look = lookOf(identity.target);
    if (isGrey) {
        return look.grey;
    }
    const TargetLook::Shades& shades = isDark ? look.dark : look.light;
    // Later variants turn a little towards the neighbouring hue.
    const QColor shade = shades[identity.variant % shades.size()];
    const auto turn = static_cast<int>(identity.variant / shades.size() % 3) * look.turn;
    return turn == 0 ? shade
                     : QColor::fromHsv((std::max(shade.hsvHue(), 0) + turn) % 360,
                                       shade.hsvSaturation(), shade.value());
}

QPen Theme::penOf(const Identity& identity, double width) const {
    QPen pen(colorOf(identity), width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    static const std::array<QList<qreal>, 7> dashes{{{3, 2.2},
                                                     {0.2, 2},
                                                     {3.5, 2, 0.2, 2},
                                                     {0.2, 2, 0.2, 4.5},
                                                     {1.2, 4.5},
                                                     {6.5, 2.2},
                                                     {4, 2, 0.2, 2, 0.2, 2}}};
    if (const std::size_t style = identity.variant + (isGrey ? lookOf(identity.target).dashes : 0);
        style > 0) {
        pen.setDashPattern(dashes[(style - 1) % dashes.size()]);
    }
    return pen;
}

QColor Theme::faded(const QColor& color, double strength) const {
    const auto mix = [&](int from, int to) {
        return static_cast<int>(std::lerp(from, to, strength));
    };
    return {mix(background.red(), color.red()), mix(background.green(), color.green()),
            mix(background.blue(), color.blue())};
}

QFont fontOf(int pixels, bool strong) {
    QFont font = QGuiApplication::font();
    font.setFamilies(QStringList{"Inter"} + font.families());
    font.setPixelSize(pixels);
    font.setWeight(strong ? QFont::Bold : QFont::Normal);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    // A font's alternative glyphs have no characters in a PDF, so a copied command would lose its
    // dashes.
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

} // namespace fernbench::charts

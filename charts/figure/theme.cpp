#include "charts/figure/theme.h"

#include <QGuiApplication>

#include <array>
#include <cmath>

namespace fernbench::charts {
namespace {

struct PeerHue {
    std::string_view target;
    QRgb color;
};

/// An engine's variants have neighbouring hues.
constexpr auto peerHues = std::to_array<PeerHue>({{"innodb-compressed", 0xb08900},
                                                  {"innodb-page-compressed", 0x8a4b2a},
                                                  {"myisam", 0x0072b2},
                                                  {"myisam-fixed", 0x4aa3d8},
                                                  {"myisam-partitioned", 0x35459c},
                                                  {"aria", 0xc4679a},
                                                  {"archive", 0x7a8a1e},
                                                  {"myrocks", 0x8047c2},
                                                  {"sysbench", 0x5a4fcf},
                                                  {"rocksdb", 0xa23fb0}});

} // namespace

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
    // Bluish green and vermilion, after Okabe and Ito, stay apart in all common colour blindness.
    using Shades = std::array<QRgb, 3>;
    Shades shades{0x7d8790, 0x4a535a, 0xaab2b8};
    if (isGrey) {
        return QRgb{identity.target == "ft"
                        ? 0x000000U
                        : (identity.target == "innodb" ? 0x858585U : 0x555555U)};
    }
    if (identity.target == "ft") {
        shades =
            isDark ? Shades{0x22c396, 0xb0f0dc, 0x1b8f8f} : Shades{0x009469, 0x063f3a, 0x45bdb0};
    } else if (identity.target == "innodb") {
        shades =
            isDark ? Shades{0xf58a3c, 0xffd3a8, 0xc25a1c} : Shades{0xd55e00, 0x6e2c00, 0xeba040};
    } else if (const auto* peer = std::ranges::find(peerHues, identity.target, &PeerHue::target);
               peer != peerHues.end()) {
        const QColor hue = QColor(peer->color).lighter(isDark ? 135 : 100);
        shades = {hue.rgb(), hue.darker(170).rgb(), hue.lighter(135).rgb()};
    }
    // Later variants turn a little towards the neighbouring hue.
    const QColor shade = shades[identity.variant % shades.size()];
    const auto turn = static_cast<int>(identity.variant / shades.size() % 3) *
                      (identity.target == "ft" ? 22 : 14);
    return turn == 0 ? shade
                     : QColor::fromHsv((std::max(shade.hsvHue(), 0) + turn) % 360,
                                       shade.hsvSaturation(), shade.value());
}

QPen Theme::penOf(const Identity& identity, double width) const {
    QPen pen(colorOf(identity), width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    // Without hues, the other targets need dashes to tell them from each other.
    const auto* peer = std::ranges::find(peerHues, identity.target, &PeerHue::target);
    const bool needsDashes = isGrey && identity.target != "ft" && identity.target != "innodb";
    static const std::array<QList<qreal>, 7> dashes{{{3, 2.2},
                                                     {0.2, 2},
                                                     {3.5, 2, 0.2, 2},
                                                     {0.2, 2, 0.2, 4.5},
                                                     {1.2, 4.5},
                                                     {6.5, 2.2},
                                                     {4, 2, 0.2, 2, 0.2, 2}}};
    if (const std::size_t style =
            identity.variant + (needsDashes ? 1 + (peer - peerHues.begin()) : 0);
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

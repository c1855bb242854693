#include "charts/export/drawing.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <cmath>

namespace fernbench::charts {

namespace {

constexpr int vectorDotsPerInch = 96;

} // namespace

void Drawing::paintAt(QPainter& painter, QPointF corner) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(corner);
    paint(painter);
    painter.restore();
}

QImage toImage(const Drawing& drawing, double dotsPerInch) {
    constexpr double inchesPerMetre = 1 / 0.0254;
    const double scale = dotsPerInch / drawing.unitsPerInch;
    QImage image((drawing.size * scale).toSize(), QImage::Format_RGB32);
    QPainter painter(&image);
    painter.scale(image.width() / drawing.size.width(), image.height() / drawing.size.height());
    drawing.paintAt(painter, {});
    painter.end();
    image.setDotsPerMeterX(static_cast<int>(std::lround(dotsPerInch * inchesPerMetre)));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

QByteArray toPng(const Drawing& drawing, double dotsPerInch) {
    QBuffer out;
    toImage(drawing, dotsPerInch).save(&out, "PNG");
    return out.data();
}

QByteArray toSvg(const Drawing& drawing) {
    QBuffer out;
    QSvgGenerator generator;
    generator.setOutputDevice(&out);
    generator.setResolution(vectorDotsPerInch);
    generator.setSize((drawing.size * vectorDotsPerInch / drawing.unitsPerInch).toSize());
    generator.setViewBox(QRectF({0, 0}, drawing.size));
    // Qt does not escape these two, so no user's text goes in them.
    generator.setTitle("Fernbench");
    generator.setDescription("A chart of measured figures");
    QPainter painter(&generator);
    drawing.paintAt(painter, {});
    painter.end();
    QString text = QString::fromUtf8(out.data());
    // Qt names a single font, which a reader may not have, and passes on characters that XML
    // forbids.
    text.replace(QRegularExpression(R"re((\sfont-family="[^"]+)")re"),
                 R"(\1, Helvetica, Arial, sans-serif")");
    text.remove(QRegularExpression(R"([\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}])"));
    return text.toUtf8();
}

QByteArray toPdf(std::span<const Drawing> pages, const QString& title) {
    QBuffer out;
    out.open(QIODevice::WriteOnly);
    QPdfWriter writer(&out);
    writer.setTitle(title);
    writer.setCreator("Fernbench");
    writer.setResolution(vectorDotsPerInch);
    writer.setPageSize(QPageSize(pages.front().size / pages.front().unitsPerInch, QPageSize::Inch,
                                 {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    QPainter painter(&writer);
    painter.scale(vectorDotsPerInch / pages.front().unitsPerInch,
                  vectorDotsPerInch / pages.front().unitsPerInch);
    for (const Drawing& page : pages) {
        if (&page != &pages.front()) {
            writer.newPage();
        }
        page.paintAt(painter, {});
    }
    painter.end();
    return out.data();
}

} // namespace fernbench::charts

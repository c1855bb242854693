#include "charts/export.h"

#include "charts/report_page.h"
#include "engine/base/text.h"
#include "harness/results/data_export.h"
#include "harness/results/text_table.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImage>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSaveFile>
#include <QSvgGenerator>

namespace fernbench::charts {
namespace {

constexpr int dotsPerInch = 96;
constexpr int pngScale = 2;

void paintOn(QPaintDevice& device, const ReportPage& page) {
    QPainter painter(&device);
    page.paint(painter);
}

QByteArray toPng(const ReportPage& page) {
    QImage image(page.size() * pngScale, QImage::Format_RGB32);
    image.setDevicePixelRatio(pngScale);
    paintOn(image, page);
    QBuffer out;
    image.save(&out, "PNG");
    return out.data();
}

QByteArray toSvg(const ReportPage& page) {
    QBuffer out;
    QSvgGenerator generator;
    generator.setOutputDevice(&out);
    generator.setResolution(dotsPerInch);
    generator.setSize(page.size());
    generator.setViewBox(QRect({0, 0}, page.size()));
    generator.setTitle(
        "Fernbench"); // Qt does not escape these two, so no user's text goes in them.
    generator.setDescription("Measured throughput, latency, compression and size");
    paintOn(generator, page);
    QString text = QString::fromUtf8(out.data());
    // Qt names a single font, which a reader may not have, and passes on characters that XML
    // forbids.
    text.replace(QRegularExpression(R"re((\sfont-family="[^"]+)")re"),
                 R"(\1, Helvetica, Arial, sans-serif")");
    text.remove(QRegularExpression(R"([\x00-\x08\x0b\x0c\x0e-\x1f])"));
    return text.toUtf8();
}

QByteArray toPdf(const ReportPage& page) {
    QBuffer out;
    out.open(QIODevice::WriteOnly);
    QPdfWriter writer(&out);
    writer.setTitle(page.title());
    writer.setCreator("Fernbench");
    writer.setResolution(dotsPerInch);
    writer.setPageSize(
        QPageSize(QSizeF(page.size()) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    paintOn(writer, page);
    return out.data();
}

Status checkPhase(std::span<const results::Run> runs, const std::string& phase) {
    const std::vector<std::string> names = results::phaseNames(runs.first(1));
    if (!phase.empty() && std::ranges::count(names, phase) == 0) {
        return invalid("run {} has no phase '{}'; {}", runs.front().summary.id, phase,
                       suggestion(phase, names));
    }
    return {};
}

Result<QByteArray> render(std::span<const results::Run> runs, const FigureOptions& options,
                          const std::string& path) {
    const QString extension = QFileInfo(qt(path)).suffix().toLower();
    if (extension == "csv") {
        return QByteArray::fromStdString(results::toCsv(runs));
    }
    if (extension == "json") {
        return QByteArray::fromStdString(runs.size() == 1 ? results::toJson(runs.front())
                                                          : results::toJson(runs));
    }
    for (const auto& [name, convert] :
         {std::pair("png", &toPng), std::pair("svg", &toSvg), std::pair("pdf", &toPdf)}) {
        if (extension == name) {
            return convert(ReportPage(runs, options));
        }
    }
    return invalid("{}: the name must end in .png, .svg, .pdf, .csv or .json", path);
}

} // namespace

Status exportRuns(std::span<const results::Run> runs, const FigureOptions& options,
                  const std::string& path) {
    if (runs.empty()) {
        return invalid("there is no run to export");
    }
    FB_TRY(checkPhase(runs, options.phase));
    const QByteArray bytes = FB_TRY(render(runs, options, path));
    QSaveFile file(QFile::decodeName(path.c_str()));
    if (!file.open(QIODevice::WriteOnly)) {
        return invalid("cannot write {}: {}", path, file.errorString().toStdString());
    }
    if (file.write(bytes) != bytes.size() || !file.commit()) {
        return fail(ErrorCode::Io, "cannot write {}: {}", path, file.errorString().toStdString());
    }
    return {};
}

} // namespace fernbench::charts

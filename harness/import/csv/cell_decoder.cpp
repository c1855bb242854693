#include "harness/import/csv/cell_decoder.h"

#include <algorithm>

namespace fernbench::workload {

namespace {

/// A cell beyond ASCII, and its line.
using ForeignCell = std::pair<Cell*, std::uint64_t>;

std::string sampleOf(const std::vector<ForeignCell>& cells) {
    constexpr std::size_t sampleBytes = 512;
    std::string sample;
    for (std::size_t i = 0; i < cells.size() && sample.size() < sampleBytes; ++i) {
        const std::string& text = cells[i].first->text;
        const auto start = std::ranges::find_if(text, [](char c) { return (c & 0x80) != 0; });
        sample.append(" ").append(text, start - text.begin(), sampleBytes);
    }
    return sample + " ";
}

/// Returns the encoding; empty if there are no cells.
Result<std::string> decodeCells(const std::vector<ForeignCell>& cells, const std::string& named) {
    if (cells.empty()) {
        return std::string();
    }
    Decoder decoder = FB_TRY(Decoder::open(named.empty() ? encodingOf(sampleOf(cells)) : named,
                                           Decoder::BadBytes::Refused));
    std::string text;
    for (const auto& [cell, line] : cells) {
        text.clear();
        if (!decoder.decode(cell->text, true, text)) {
            return invalid("line {}: it has bytes that are not {} text; mend the line, name the "
                           "encoding with --encoding, or make the column binary with --schema",
                           line, decoder.encoding());
        }
        cell->text = text;
    }
    return decoder.encoding();
}

} // namespace

Status CellDecoder::decodeColumn(std::span<Record> records, std::size_t column) {
    std::vector<ForeignCell> cells;
    for (Record& record : records) {
        if (!isAscii(record.cells[column].text)) {
            cells.emplace_back(&record.cells[column], record.line);
        }
    }
    encodings_[column] = FB_TRY(decodeCells(cells, named_));
    return {};
}

Status CellDecoder::decode(std::span<Record> records) {
    for (std::size_t column = 0; column < isBinary_.size(); ++column) {
        FB_TRY(isBinary_[column] ? Status() : decodeColumn(records, column));
    }
    return {};
}

Status decodeHeader(Record& header, const std::string& encoding) {
    std::vector<ForeignCell> cells;
    for (Cell& cell : header.cells) {
        if (!isAscii(cell.text)) {
            cells.emplace_back(&cell, header.line);
        }
    }
    FB_TRY(decodeCells(cells, encoding));
    return {};
}

} // namespace fernbench::workload

// How each target is drawn: one row of a table for each.
#pragma once

#include <QRgb>

#include <array>
#include <string_view>

namespace fernbench::charts {

struct TargetLook {
    /// For its variants, by turns.
    using Shades = std::array<QRgb, 8>;

    std::string_view target;
    Shades light;
    Shades dark;
    QRgb grey = 0x555555; ///< In print.
    /// Its first variant's pattern in print, where hues cannot tell targets apart. Zero is solid.
    std::size_t dashes = 0;
};

/// A target without a row is grey in every theme.
const TargetLook& lookOf(std::string_view target);
/// The first row, whose colour a chart's key has if no lane has checkpoints with a length.
const TargetLook& keyLook();

} // namespace fernbench::charts

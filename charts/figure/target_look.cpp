#include "charts/figure/target_look.h"

#include <QColor>

#include <algorithm>
#include <vector>

namespace fernbench::charts {

namespace {

TargetLook::Shades shadesAround(const QColor& hue) {
    return {hue.rgb(), hue.darker(170).rgb(), hue.lighter(135).rgb()};
}

TargetLook lookInHue(std::string_view target, QRgb hue, std::size_t dashes) {
    return {.target = target,
            .light = shadesAround(QColor(hue).lighter(100)),
            .dark = shadesAround(QColor(hue).lighter(135)),
            .dashes = dashes};
}

/// Bluish green and vermilion, after Okabe and Ito, stay apart in all common colour blindness. An
/// engine's variants have neighbouring hues.
const std::vector<TargetLook>& targetLooks() {
    static const std::vector<TargetLook> looks{
        {"ft", {0x009469, 0x063f3a, 0x45bdb0}, {0x22c396, 0xb0f0dc, 0x1b8f8f}, 0x000000, 0, 22},
        {"innodb", {0xd55e00, 0x6e2c00, 0xeba040}, {0xf58a3c, 0xffd3a8, 0xc25a1c}, 0x858585},
        lookInHue("innodb-compressed", 0xb08900, 1),
        lookInHue("innodb-page-compressed", 0x8a4b2a, 2),
        lookInHue("myisam", 0x0072b2, 3),
        lookInHue("myisam-fixed", 0x4aa3d8, 4),
        lookInHue("myisam-partitioned", 0x35459c, 5),
        lookInHue("aria", 0xc4679a, 6),
        lookInHue("archive", 0x7a8a1e, 7),
        lookInHue("myrocks", 0x8047c2, 8),
        lookInHue("sysbench", 0x5a4fcf, 9),
        lookInHue("rocksdb", 0xa23fb0, 10),
    };
    return looks;
}

} // namespace

const TargetLook& lookOf(std::string_view target) {
    constexpr TargetLook::Shades greys{0x7d8790, 0x4a535a, 0xaab2b8};
    static constexpr TargetLook other{.light = greys, .dark = greys, .dashes = 11};
    const auto found = std::ranges::find(targetLooks(), target, &TargetLook::target);
    return found != targetLooks().end() ? *found : other;
}

const TargetLook& keyLook() {
    return targetLooks().front();
}

} // namespace fernbench::charts

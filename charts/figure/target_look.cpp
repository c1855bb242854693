#include "charts/figure/target_look.h"

#include <QColor>

#include <algorithm>
#include <vector>

namespace fernbench::charts {

namespace {

TargetLook::Shades shadesAround(const QColor& hue) {
    constexpr int turnDegrees = 24;
    const std::array three{hue, hue.darker(170), hue.lighter(135)};
    TargetLook::Shades shades;
    for (std::size_t i = 0; i < shades.size(); ++i) {
        const QColor& shade = three[i % three.size()];
        const int turn = static_cast<int>(i / three.size()) * turnDegrees;
        shades[i] = turn == 0 ? shade.rgb()
                              : QColor::fromHsv((std::max(shade.hsvHue(), 0) + turn) % 360,
                                                shade.hsvSaturation(), shade.value())
                                    .rgb();
    }
    return shades;
}

TargetLook lookInHue(std::string_view target, QRgb hue, std::size_t dashes) {
    return {.target = target,
            .light = shadesAround(QColor(hue).lighter(100)),
            .dark = shadesAround(QColor(hue).lighter(135)),
            .dashes = dashes};
}

/// Bluish green and vermilion, after Okabe and Ito, stay apart in all common colour blindness. The
/// fractal tree's variants have cool hues, and InnoDB's warm ones.
const std::vector<TargetLook>& targetLooks() {
    static const std::vector<TargetLook> looks{
        {"ft",
         {0x009469, 0x1c3a8a, 0x38aee0, 0x8a5cd0, 0x7fb51e, 0x063f3a, 0x2f6fe0, 0x6f909c},
         {0x22c396, 0x7f96ff, 0xa9e8ff, 0xd3a0f5, 0xb5de4a, 0x1b8585, 0x1f9fe8, 0xdff5e6},
         0x000000},
        {"innodb",
         {0xd55e00, 0x6e2c00, 0xeba93a, 0xd8589c, 0x93780a, 0x8f1446, 0xf08f7a, 0xa5836e},
         {0xf58a3c, 0xffd3a8, 0xb8481c, 0xf08cc4, 0xe8d23c, 0xb84a78, 0xa08a1e, 0xb09a8c},
         0x858585},
        {"ft-sql",
         {0x2456e0, 0x0b7f8c, 0x7b3fb8, 0x5fa8f0, 0x14245e, 0x4f9a2e, 0xa98ae6, 0x4d6b78},
         {0x6f9bff, 0x4fd6d6, 0xc08cf0, 0xc4e2ff, 0x4a5fd0, 0x86cc5e, 0xe6d4ff, 0x8fa9b5},
         0x000000,
         6},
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
    constexpr TargetLook::Shades greys{0x7d8790, 0x4a535a, 0xaab2b8, 0x7d8790,
                                       0x4a535a, 0xaab2b8, 0x7d8790, 0x4a535a};
    static constexpr TargetLook other{.light = greys, .dark = greys, .dashes = 11};
    const auto found = std::ranges::find(targetLooks(), target, &TargetLook::target);
    return found != targetLooks().end() ? *found : other;
}

const TargetLook& keyLook() {
    return targetLooks().front();
}

} // namespace fernbench::charts

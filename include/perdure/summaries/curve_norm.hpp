#pragma once

namespace perdure {

/// How to measure the difference of two summaries, over all their layers.
enum class curve_norm { l1, l2, sup };

}  // namespace perdure

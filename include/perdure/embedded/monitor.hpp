#pragma once

#include <stddef.h>
#include <stdint.h>

#include "perdure/embedded/barcode.hpp"
#include "perdure/embedded/features.hpp"
#include "perdure/embedded/sampling.hpp"

namespace perdure {
namespace embedded {

enum class verdict : uint8_t {
  pending,    ///< this sample brought no verdict
  same,       ///< the latest group of windows looks like the training data
  different,  ///< it does not
  bad_input   ///< a sample in it, or since, was NaN, saturated, far out of range or stuck
};

/// What decided the latest verdict.
enum class cause : uint8_t {
  shape,         ///< the mean landscape had the highest score
  moments,       ///< a mean or a covariance had
  out_of_range,  ///< NaN, infinite, saturated, or far beyond the training data
  stuck          ///< a channel stayed at one value for much longer than it ever did in training
};

}  // namespace embedded

namespace detail {

/// The monitor without its reference, for up to `Capacity` channels. Firmware and host run this same code.
///
/// Groups of windows follow one another with nothing carried over, so no sum can drift or overflow, and a late change
/// is as plain as an early one. A group is judged while the next one fills: first its moments, as the bars of its
/// last window come in, and then its landscape. Each kind of sum has two banks, which take turns.
template <size_t Capacity>
class monitor_state {
 public:
  /// Takes the level of each channel.
  template <class Reference>
  embedded::verdict push(const Reference& reference, const int32_t* levels) noexcept {
    const size_t channels = static_cast<size_t>(reference.channels);
    for (size_t channel = 0; channel < channels; ++channel) admit(reference, channel, levels[channel]);
    if (!thinning_.keeps(static_cast<uint32_t>(reference.stride))) return embedded::verdict::pending;

    const bool bars_are_late = position_ < late_bars;
    grid_sink bars = {landscapes_[filling_ != bars_are_late], reference.death_gain};
    windows_.push(point_, bars);
    add_moments(point_, channels, moments_[filling_]);
    const embedded::verdict result = is_judging_ ? judge(reference) : embedded::verdict::pending;
    if (++position_ == static_cast<size_t>(reference.windows) * monitor_window) start_group();
    return result;
  }

  uint32_t score() const noexcept { return score_; }
  embedded::cause cause() const noexcept { return cause_; }

 private:
  static constexpr size_t late_bars = monitor_window - 1;
  static constexpr size_t points_per_step = 4;
  static constexpr size_t last_step = late_bars + monitor_grid / points_per_step - 1;
  static_assert(monitor_grid % points_per_step == 0, "the steps must cover the grid");
  static_assert(last_step < fewest_group_windows * monitor_window, "a group is judged before the next is complete");

  static constexpr uint8_t out_of_range_flag = 1;
  static constexpr uint8_t stuck_flag = 2;

  struct grid_sink {
    group_landscape& landscape;
    int32_t gain;
    void add(uint16_t death) noexcept { landscape.add(death_on_grid(death, gain)); }
  };

  /// A fault spoils the group that it falls in, and also the one being judged: `same` never follows a bad sample.
  template <class Reference>
  void admit(const Reference& reference, size_t channel, int32_t level) noexcept {
    uint8_t fault = 0;
    if (runs_[channel].extend(level) > reference.longest_run[channel]) fault = stuck_flag;
    if (level < reference.lowest[channel] || level > reference.highest[channel]) fault = out_of_range_flag;
    filling_faults_ |= fault;
    point_[channel] = coordinate_of(level);
  }

  void start_group() noexcept {
    filling_ = !filling_;
    is_judging_ = true;
    position_ = 0;
    judged_faults_ = filling_faults_;
    filling_faults_ = 0;
    moment_score_ = 0;
    distance_ = 0;
    cursor_ = group_landscape::cursor();
  }

  template <class Reference>
  embedded::verdict judge(const Reference& reference) noexcept {
    if (position_ < late_bars) {
      score_moments(reference);
      return embedded::verdict::pending;
    }
    const uint16_t* const heights = &reference.landscape[(position_ - late_bars) * points_per_step];
    for (size_t i = 0; i < points_per_step; ++i) {
      distance_ += absolute_gap(landscapes_[!filling_].take_sum(cursor_), bars_of(reference.windows) * heights[i]);
    }
    return position_ == last_step ? conclude(reference) : embedded::verdict::pending;
  }

  /// Scores every 31st moment, so that few channels need only one score in a step.
  template <class Reference>
  void score_moments(const Reference& reference) noexcept {
    for (size_t i = position_; i < moment_count(static_cast<size_t>(reference.channels)); i += late_bars) {
      int32_t& sum = moments_[!filling_][i];
      const uint32_t score = deviation_score(sum, reference.moment[i], reference.moment_spread[i]);
      if (score > moment_score_) moment_score_ = score;
      sum = 0;
    }
  }

  template <class Reference>
  embedded::verdict conclude(const Reference& reference) noexcept {
    is_judging_ = false;
    const uint32_t shape_score = excess_score(distance_, reference.distance, reference.distance_spread);
    const bool is_shape = shape_score > moment_score_;
    score_ = is_shape ? shape_score : moment_score_;
    const int faults = judged_faults_ | filling_faults_;
    if (faults != 0) {
      cause_ = (faults & out_of_range_flag) != 0 ? embedded::cause::out_of_range : embedded::cause::stuck;
      return embedded::verdict::bad_input;
    }
    cause_ = is_shape ? embedded::cause::shape : embedded::cause::moments;
    return score_ > static_cast<uint32_t>(reference.threshold) ? embedded::verdict::different : embedded::verdict::same;
  }

  // Small members come first: a Cortex-M0 reaches only the start of an object in one instruction.
  bool filling_ = false;  ///< the bank of the group that is filling
  bool is_judging_ = false;
  uint8_t filling_faults_ = 0;
  uint8_t judged_faults_ = 0;
  embedded::cause cause_ = embedded::cause::shape;
  size_t position_ = 0;  ///< samples kept in the group that is filling
  uint32_t score_ = 0;
  uint32_t moment_score_ = 0;
  int32_t distance_ = 0;
  group_landscape::cursor cursor_;
  thinning thinning_;
  int16_t point_[Capacity] = {};
  level_run runs_[Capacity];
  int32_t moments_[2][moment_count(Capacity)] = {};
  embedded::barcode_stream<Capacity, monitor_window> windows_;
  group_landscape landscapes_[2];
};

template <class Item, size_t Size>
constexpr size_t size_of(const Item (&)[Size]) {
  return Size;
}

}  // namespace detail

namespace embedded {

/// Says whether a stream still looks like the data that `Reference` was trained on. `perdure monitor --emit` writes
/// such a type. A new monitor is all zeros, so one with static storage needs neither flash nor a constructor.
template <class Reference>
class monitor {
  static_assert(Reference::format == 1, "this reference has a format that this perdure does not know; update perdure");
  static_assert(Reference::window == detail::monitor_window && Reference::grid == detail::monitor_grid,
                "a reference of format 1 has a window of 32 and a grid of 100");
  static_assert(Reference::channels >= 1 && Reference::channels <= detail::most_monitor_channels,
                "a reference of format 1 has 1 to 16 channels");

  static constexpr Reference reference{};

 public:
  static constexpr size_t channels = Reference::channels;
  using real = typename Reference::real;

  /// Takes one value for each channel, with no floating point.
  verdict push(const int16_t (&sample)[channels]) noexcept {
    static_assert(Reference::whole_samples, "this reference was not trained on 16-bit integers; push floats");
    return push_levels(sample);
  }

  /// Takes floats, or doubles if the training data needed them.
  verdict push(const real (&sample)[channels]) noexcept { return push_levels(sample); }

  /// The score of the latest verdict. Above `threshold()`, sound input is `different`.
  uint32_t score() const noexcept { return state_.score(); }
  static constexpr uint32_t threshold() noexcept { return static_cast<uint32_t>(reference.threshold); }
  embedded::cause cause() const noexcept { return state_.cause(); }

 private:
  static_assert(detail::size_of(reference.origin) == channels && detail::size_of(reference.gain) == channels &&
                    detail::size_of(reference.lowest) == channels && detail::size_of(reference.highest) == channels &&
                    detail::size_of(reference.longest_run) == channels &&
                    detail::size_of(reference.moment) == detail::moment_count(channels) &&
                    detail::size_of(reference.moment_spread) == detail::moment_count(channels) &&
                    detail::size_of(reference.landscape) == detail::monitor_grid,
                "the sizes of this reference's tables do not match its channels and grid; emit it again");
  static_assert(reference.stride >= 1 && reference.stride <= 65535,
                "a reference of format 1 has a stride of 1 to 65,535");
  static_assert(reference.windows >= detail::fewest_group_windows && reference.windows <= detail::most_group_windows,
                "a reference of format 1 has 2 to 64 windows to a verdict");

  template <class Value>
  verdict push_levels(const Value* sample) noexcept {
    int32_t levels[channels];
    for (size_t k = 0; k < channels; ++k) levels[k] = detail::level_of(reference, k, sample[k]);
    return state_.push(reference, levels);
  }

  detail::monitor_state<channels> state_;
};

#if __cplusplus < 201703L
template <class Reference>
constexpr Reference monitor<Reference>::reference;
#endif

}  // namespace embedded
}  // namespace perdure

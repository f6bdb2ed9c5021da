// A trained reference for perdure's monitor. Do not edit it. Use it as
//     perdure::embedded::monitor<stored_whole_reference> monitor;
// source: "waves%20%221%22.csv"
// channel: "x"
// channel: "y"
// channel: "%C2%B5V"
// clang-format off
#pragma once

#include <stdint.h>

struct stored_whole_reference {
  static constexpr int32_t format = 1;
  static constexpr int32_t channels = 3;
  static constexpr int32_t window = 32;
  static constexpr int32_t grid = 100;
  static constexpr bool whole_samples = true;
  static constexpr double false_alarm_rate = 0.01;
  using real = float;

  int32_t stride = 1;
  int32_t windows = 16;
  int32_t death_gain = 2811;
  int32_t distance = 1088082;
  int32_t distance_spread = 674439;
  int32_t threshold = 885;
  real origin[3] = {530.0f, 531.0f, 31.0f};
  real gain[3] = {1.765625f, 1.765625f, 27.75f};
  int16_t whole_origin[3] = {530, 531, 31};
  int16_t whole_gain[3] = {113, 113, 111};
  uint8_t whole_shift[3] = {6, 6, 2};
  int32_t lowest[3] = {-8192, -8192, -8192};
  int32_t highest[3] = {8192, 8192, 8192};
  int32_t longest_run[3] = {16, 16, 20};
  int32_t moment[9] = {-566, 1047304, -1361, -6024, 1049924, 6775, -1262, 1396, 1047643};
  int32_t moment_spread[9] = {5522, 21318, 5955, 15673, 12872, 11823, 45971, 51319, 41392};
  uint16_t landscape[100] = {
      0, 64, 128, 192, 256, 319, 382, 444, 506, 568, 628, 689, 748, 807, 865,
      923, 980, 1036, 1091, 1145, 1198, 1249, 1300, 1349, 1396, 1441, 1484,
      1524, 1560, 1593, 1622, 1647, 1667, 1682, 1693, 1700, 1703, 1701, 1696,
      1687, 1675, 1660, 1643, 1623, 1600, 1575, 1548, 1520, 1489, 1457, 1423,
      1388, 1352, 1315, 1277, 1239, 1200, 1160, 1121, 1081, 1042, 1003, 965,
      927, 890, 854, 819, 785, 751, 719, 688, 657, 628, 599, 572, 545, 520,
      495, 471, 448, 426, 404, 384, 364, 345, 326, 309, 292, 275, 260, 245,
      230, 217, 203, 191, 179, 167, 157, 146, 136,
  };
};

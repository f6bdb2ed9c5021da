// A trained reference for perdure's monitor. Do not edit it. Use it as
//     perdure::embedded::monitor<pump_reference> monitor;
// source: "examples/firmware/pump.csv"
// channel: "x"
// channel: "y"
// clang-format off
#pragma once

#include <stdint.h>

struct pump_reference {
  static constexpr int32_t format = 1;
  static constexpr int32_t channels = 2;
  static constexpr int32_t window = 32;
  static constexpr int32_t grid = 100;
  static constexpr bool whole_samples = true;
  static constexpr double false_alarm_rate = 0.01;
  using real = float;

  int32_t stride = 1;
  int32_t windows = 6;
  int32_t death_gain = 5182;
  int32_t distance = 500540;
  int32_t distance_spread = 310698;
  int32_t threshold = 930;
  real origin[2] = {512.0f, 512.0f};
  real gain[2] = {2.40625f, 4.8125f};
  int16_t whole_origin[2] = {512, 512};
  int16_t whole_gain[2] = {77, 77};
  uint8_t whole_shift[2] = {5, 4};
  int32_t lowest[2] = {-8192, -8192};
  int32_t highest[2] = {8192, 8192};
  int32_t longest_run[2] = {20, 16};
  int32_t moment[5] = {2, 392541, 257, 474, 398722};
  int32_t moment_spread[5] = {4690, 9106, 3040, 15238, 9247};
  uint16_t landscape[100] = {
      0, 64, 128, 191, 254, 317, 378, 438, 498, 556, 612, 667, 721, 772, 822,
      869, 914, 957, 997, 1035, 1071, 1104, 1134, 1161, 1185, 1207, 1227, 1243,
      1257, 1268, 1277, 1283, 1288, 1290, 1290, 1288, 1285, 1279, 1273, 1264,
      1255, 1244, 1231, 1218, 1203, 1188, 1171, 1154, 1136, 1116, 1096, 1075,
      1054, 1032, 1010, 987, 964, 940, 917, 893, 868, 844, 820, 795, 771, 747,
      723, 700, 676, 653, 631, 608, 586, 565, 544, 523, 503, 483, 464, 445,
      427, 409, 392, 375, 358, 343, 327, 312, 298, 284, 270, 257, 245, 232,
      221, 209, 198, 188, 178, 168,
  };
};

// A trained reference for perdure's monitor. Do not edit it. Use it as
//     perdure::embedded::monitor<stored_double_reference> monitor;
// source: "waves%20%221%22.csv"
// channel: "x"
// channel: "y"
// channel: "%C2%B5V"
// clang-format off
#pragma once

#include <stdint.h>

struct stored_double_reference {
  static constexpr int32_t format = 1;
  static constexpr int32_t channels = 3;
  static constexpr int32_t window = 32;
  static constexpr int32_t grid = 100;
  static constexpr bool whole_samples = false;
  static constexpr double false_alarm_rate = 0.01;
  using real = double;

  int32_t stride = 2;
  int32_t windows = 8;
  int32_t death_gain = 2806;
  int32_t distance = 747665;
  int32_t distance_spread = 422872;
  int32_t threshold = 1077;
  real origin[3] = {1000000002.0702696, 1000000002.0768632, 1000000000.1226164};
  real gain[3] = {452.84885488018875, 452.5001983620696, 7089.253158823489};
  int32_t lowest[3] = {-8192, -8192, -8192};
  int32_t highest[3] = {8192, 8192, 8192};
  int32_t longest_run[3] = {20, 16, 20};
  int32_t moment[9] = {474, 523229, -408, 1072, 522747, 451, -427, -2133, 520141};
  int32_t moment_spread[9] = {4249, 14609, 3806, 15593, 14844, 8408, 30598, 31636, 30721};
  uint16_t landscape[100] = {
      0, 64, 128, 192, 256, 320, 383, 447, 510, 573, 635, 696, 757, 816, 874,
      932, 987, 1041, 1094, 1145, 1194, 1242, 1287, 1330, 1371, 1409, 1445,
      1478, 1508, 1536, 1560, 1582, 1601, 1617, 1629, 1639, 1646, 1649, 1649,
      1645, 1639, 1630, 1617, 1602, 1584, 1564, 1541, 1516, 1489, 1461, 1430,
      1398, 1365, 1330, 1295, 1258, 1222, 1185, 1148, 1111, 1073, 1036, 999,
      963, 926, 890, 855, 820, 786, 752, 720, 688, 657, 626, 597, 568, 540,
      513, 487, 462, 438, 415, 392, 371, 350, 330, 311, 293, 275, 259, 243,
      227, 213, 199, 186, 174, 162, 151, 140, 131,
  };
};

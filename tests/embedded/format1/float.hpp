// A trained reference for perdure's monitor. Do not edit it. Use it as
//     perdure::embedded::monitor<stored_float_reference> monitor;
// source: "waves%20%221%22.csv"
// channel: "x"
// channel: "y"
// channel: "%C2%B5V"
// clang-format off
#pragma once

#include <stdint.h>

struct stored_float_reference {
  static constexpr int32_t format = 1;
  static constexpr int32_t channels = 3;
  static constexpr int32_t window = 32;
  static constexpr int32_t grid = 100;
  static constexpr bool whole_samples = false;
  static constexpr double false_alarm_rate = 0.01;
  using real = float;

  int32_t stride = 4;
  int32_t windows = 6;
  int32_t death_gain = 2811;
  int32_t distance = 577729;
  int32_t distance_spread = 362680;
  int32_t threshold = 1013;
  real origin[3] = {0.036760055f, 0.03713059f, -0.9386918f};
  real gain[3] = {903.9549f, 906.1508f, 14178.506f};
  int32_t lowest[3] = {-8192, -8192, -8192};
  int32_t highest[3] = {8192, 8192, 8192};
  int32_t longest_run[3] = {20, 20, 20};
  int32_t moment[9] = {729, 389572, 199, -968, 394119, 1167, 4671, -2142, 394577};
  int32_t moment_spread[9] = {4625, 13172, 3338, 12481, 10895, 7486, 29392, 28014, 21910};
  uint16_t landscape[100] = {
      0, 64, 128, 192, 256, 320, 384, 447, 511, 574, 637, 699, 760, 821, 881,
      939, 997, 1053, 1107, 1160, 1211, 1260, 1307, 1352, 1394, 1434, 1471,
      1505, 1536, 1564, 1589, 1610, 1629, 1644, 1656, 1664, 1670, 1672, 1671,
      1666, 1659, 1649, 1636, 1620, 1602, 1581, 1557, 1531, 1503, 1473, 1442,
      1409, 1374, 1338, 1302, 1265, 1227, 1189, 1151, 1113, 1075, 1038, 1000,
      963, 926, 890, 854, 820, 785, 752, 719, 687, 656, 625, 596, 567, 539,
      512, 486, 461, 437, 413, 390, 369, 347, 327, 308, 290, 272, 255, 239,
      224, 209, 195, 182, 170, 158, 147, 137, 127,
  };
};

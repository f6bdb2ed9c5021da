// Lights the LED while two analogue inputs do not look like their training data.
//
// First set `recording` to true, and save what the serial port prints while all is well as pump.csv. Then run
//     perdure monitor --train pump.csv --emit pump_reference.hpp
// put that header beside this sketch, and set `recording` back.

#include <perdure.h>

#include "pump_reference.hpp"

using perdure::embedded::verdict;

const bool recording = false;
const unsigned long microseconds_per_sample = 5000;  // the same when recording and when watching

perdure::embedded::monitor<pump_reference> monitor;
unsigned long last_sample_time;

void setup() {
  Serial.begin(115200);
  pinMode(LED_BUILTIN, OUTPUT);
  last_sample_time = micros();
}

void loop() {
  if (micros() - last_sample_time < microseconds_per_sample) return;
  last_sample_time += microseconds_per_sample;
  const int16_t sample[2] = {static_cast<int16_t>(analogRead(A0)), static_cast<int16_t>(analogRead(A1))};

  if (recording) {
    Serial.print(sample[0]);
    Serial.print(',');
    Serial.println(sample[1]);
    return;
  }
  const verdict result = monitor.push(sample);
  if (result != verdict::pending) digitalWrite(LED_BUILTIN, result == verdict::same ? LOW : HIGH);
}

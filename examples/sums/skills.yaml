# Column addition. A tracer needs only these keys.
format: 1

skills:
  units: {guess: 0.1, slip: 0.1, attempt_time: 10}
  carry: {guess: 0.3, slip: 0.1, attempt_time: 15}
  tens: {guess: 0.1, slip: 0.1, attempt_time: 25}

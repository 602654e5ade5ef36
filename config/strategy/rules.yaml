# Direct evidence of each skill, for `tdbkt strategy`. docs/strategy.md describes each key.
format: 1

rules:
  # The part is put on the board, and left there.
  led: {action: [place, extend], object: D1, unless: [remove, move, turn]}
  resistor: {action: [place, extend], object: R1, unless: [remove, move, turn]}
  motor: {action: [place, extend], object: M1, unless: [remove, move, turn]}
  switch: {action: [place, extend], object: S1, unless: [remove, move, turn]}
  button: {action: [place, extend], object: S2, unless: [remove, move, turn]}
  photoresistor: {action: [place, extend], object: RP, unless: [remove, move, turn]}
  speaker: {action: [place, extend], object: SP, unless: [remove, move, turn]}
  music_ic: {action: [place, extend], object: U1, unless: [remove, move, turn]}

  # The first attempt in a task is right at Finish, with no hint before it.
  connect_pieces: {action: correct, object: connect_pieces}
  closed_circuit: {action: correct, object: closed_circuit}
  led_direction: {action: correct, object: led_direction}
  music_power: {action: correct, object: music_power}
  music_output: {action: correct, object: music_output}
  music_trigger: {action: correct, object: music_trigger}
  music_hold: {action: correct, object: music_hold}
  and_gate: {action: correct, object: and_gate}
  or_gate: {action: correct, object: or_gate}

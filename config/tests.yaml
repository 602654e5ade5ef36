# The pre-test and post-test of a study: six questions in the manner of the TD-BKT paper's, which cover all 17
# skills. The circuits are our own. In the post-test each is turned 180 degrees. docs/study.md describes the keys.
format: 1

questions:
  light:
    limit_sec: 300
    prompt: Build a circuit that lights the LED all the time. Keep the LED safe from too much current.
    goal: {output: D1, resistor: true}
    skills: [connect_pieces, closed_circuit, led, led_direction, resistor]

  music:
    prompt: Clear the board, then build a circuit that plays music out loud.
    goal: {output: SP, music: true}
    skills: [connect_pieces, closed_circuit, speaker, music_ic, music_power, music_output]

  complete_and:
    limit_sec: 300
    prompt:
      Start from the circuit in the picture. Add parts so that something spins, but only while one switch is
      slid on and another is also pressed.
    goal: {output: M1, control: and}
    skills: [motor, switch, button, and_gate]
    parts:
      - {part: B1, pegs: [D8, F8]}
      - {part: W3, pegs: [B4, B5, B6]}
      - {part: W3, pegs: [B4, C4, D4]}
      - {part: W5, pegs: [F4, F5, F6, F7, F8]}

  complete_hold:
    prompt: Start from the circuit in the picture. Add a part so that the tune repeats while you press it.
    goal: {output: SP, music: true, hold: true}
    skills: [button, music_hold]
    parts:
      - {part: B1, pegs: [D8, F8]}
      - {part: W3, pegs: [B8, C8, D8]}
      - {part: W3, pegs: [B6, B7, B8]}
      - {part: U1, pegs: [D3, D4, D5, E3, E5]}
      - {part: W3, pegs: [B4, B5, B6]}
      - {part: W3, pegs: [B4, C4, D4]}
      - {part: W2, pegs: [E3, F3]}
      - {part: W2, pegs: [F3, G3]}
      - {part: W6, pegs: [G3, G4, G5, G6, G7, G8]}
      - {part: W2, pegs: [F8, G8]}
      - {part: SP, pegs: [B6, D6]}
      - {part: W2, pegs: [D6, E6]}
      - {part: W2, pegs: [E5, E6]}

  picture_or:
    prompt: When does the LED in this circuit light?
    skills: [or_gate]
    options:
      - Only when the slide switch is on and the button is pressed too
      - All the time
      - When the slide switch is on, or when the button is pressed
      - Never
      - I don't know
    answer: 3
    parts:
      - {part: B1, pegs: [D8, F8]}
      - {part: W3, pegs: [B8, C8, D8]}
      - {part: S1, pegs: [B8, B6]}
      - {part: W2, pegs: [A8, B8]}
      - {part: S2, pegs: [A8, A6]}
      - {part: W2, pegs: [A6, B6]}
      - {part: W3, pegs: [B4, B5, B6]}
      - {part: R1, pegs: [B4, D4]}
      - {part: D1, pegs: [D4, F4]}
      - {part: W5, pegs: [F4, F5, F6, F7, F8]}

  picture_music:
    prompt: What does this circuit do?
    skills: [photoresistor, music_trigger]
    options:
      - The motor spins in time with the tune, in the light or in the dark
      - It plays a tune in the light, and turning the motor by hand starts the tune again
      - It plays a tune in the dark, and the motor spins when the tune ends
      - It plays a tune all the time, and the two other parts do nothing
      - I don't know
    answer: 2
    parts:
      - {part: B1, pegs: [D8, F8]}
      - {part: W3, pegs: [B8, C8, D8]}
      - {part: W3, pegs: [B6, B7, B8]}
      - {part: U1, pegs: [D3, D4, D5, E3, E5]}
      - {part: W4, pegs: [B3, B4, B5, B6]}
      - {part: RP, pegs: [B4, D4]}
      - {part: W3, pegs: [E3, F3, G3]}
      - {part: W6, pegs: [G3, G4, G5, G6, G7, G8]}
      - {part: W2, pegs: [F8, G8]}
      - {part: SP, pegs: [B6, D6]}
      - {part: W2, pegs: [D6, E6]}
      - {part: W2, pegs: [E5, E6]}
      - {part: M1, pegs: [B3, D3]}

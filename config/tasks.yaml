# The tasks. A board solves one by what it does, so any correct layout passes.
# docs/curriculum.md describes each key. Run `tdbkt validate` after an edit.
format: 1

tasks:
  led:
    prompt: Build a circuit that lights the LED all the time. Keep the LED safe from too much current.
    goal: {output: D1, resistor: true}
    skills: [connect_pieces, closed_circuit, led, led_direction, resistor]

  led_switch:
    prompt:
      Build a circuit that lights the LED only while the slide switch is on. Keep the LED safe from too much
      current.
    goal: {output: D1, resistor: true, control: switch}
    skills: [connect_pieces, closed_circuit, led, led_direction, resistor, switch]

  led_button:
    prompt:
      Build a circuit that lights the LED only while you press the button. Keep the LED safe from too much
      current.
    goal: {output: D1, resistor: true, control: button}
    skills: [connect_pieces, closed_circuit, led, led_direction, resistor, button]

  led_and:
    prompt:
      Build a circuit that lights the LED only when the slide switch is on and you also press the button. Keep
      the LED safe from too much current.
    goal: {output: D1, resistor: true, control: and}
    skills: [connect_pieces, closed_circuit, led, led_direction, resistor, switch, button, and_gate]

  led_or:
    prompt:
      Build a circuit that lights the LED when the slide switch is on, or when you press the button. Either
      one should be enough. Keep the LED safe from too much current.
    goal: {output: D1, resistor: true, control: or}
    skills: [connect_pieces, closed_circuit, led, led_direction, resistor, switch, button, or_gate]

  motor:
    prompt: Build a circuit that spins the motor all the time.
    goal: {output: M1}
    skills: [connect_pieces, closed_circuit, motor]

  motor_switch:
    prompt: Build a circuit that spins the motor only while the slide switch is on.
    goal: {output: M1, control: switch}
    skills: [connect_pieces, closed_circuit, motor, switch]

  motor_button:
    prompt: Build a circuit that spins the motor only while you press the button.
    goal: {output: M1, control: button}
    skills: [connect_pieces, closed_circuit, motor, button]

  motor_and:
    prompt:
      Build a circuit that spins the motor only when the slide switch is on and you also press the button.
    goal: {output: M1, control: and}
    skills: [connect_pieces, closed_circuit, motor, switch, button, and_gate]

  motor_or:
    prompt:
      Build a circuit that spins the motor when the slide switch is on, or when you press the button. Either
      one should be enough.
    goal: {output: M1, control: or}
    skills: [connect_pieces, closed_circuit, motor, switch, button, or_gate]

  music:
    prompt: Build a circuit that plays music out loud.
    goal: {output: SP, music: true}
    skills: [connect_pieces, closed_circuit, speaker, music_ic, music_power, music_output]

  music_switch:
    prompt: Build a circuit that plays music out loud only while the slide switch is on.
    goal: {output: SP, music: true, control: switch}
    skills: [connect_pieces, closed_circuit, speaker, music_ic, music_power, music_output, switch]

  music_button:
    prompt: Build a circuit that plays music out loud only while you press the button.
    goal: {output: SP, music: true, control: button}
    skills: [connect_pieces, closed_circuit, speaker, music_ic, music_power, music_output, button]

  music_and:
    prompt:
      Build a circuit that plays music out loud only when the slide switch is on and you also press the
      button.
    goal: {output: SP, music: true, control: and}
    skills: [connect_pieces, closed_circuit, speaker, music_ic, music_power, music_output, switch, button,
             and_gate]

  music_or:
    prompt:
      Build a circuit that plays music out loud when the slide switch is on, or when you press the button.
      Either one should be enough.
    goal: {output: SP, music: true, control: or}
    skills: [connect_pieces, closed_circuit, speaker, music_ic, music_power, music_output, switch, button,
             or_gate]

  music_hold:
    prompt:
      Build a circuit that plays music out loud. The tune should run once by itself, and keep repeating while
      you hold the button down.
    goal: {output: SP, music: true, hold: true}
    skills: [connect_pieces, closed_circuit, speaker, music_ic, music_power, music_output, button, music_hold]

  music_trigger:
    prompt:
      Build a circuit that plays music out loud. The tune should start again when you spin the motor by hand.
    goal: {output: SP, music: true, trigger: true}
    skills: [connect_pieces, closed_circuit, speaker, music_ic, music_power, music_output, motor,
             music_trigger]

  blink:
    prompt: Build a circuit that makes the LED blink to music.
    goal: {output: D1, music: true}
    skills: [connect_pieces, closed_circuit, led, led_direction, music_ic, music_power, music_output]
    optional: [R1]

  blink_switch:
    prompt: Build a circuit that makes the LED blink to music only while the slide switch is on.
    goal: {output: D1, music: true, control: switch}
    skills: [connect_pieces, closed_circuit, led, led_direction, music_ic, music_power, music_output, switch]
    optional: [R1]

  blink_button:
    prompt: Build a circuit that makes the LED blink to music only while you press the button.
    goal: {output: D1, music: true, control: button}
    skills: [connect_pieces, closed_circuit, led, led_direction, music_ic, music_power, music_output, button]
    optional: [R1]

  blink_and:
    prompt:
      Build a circuit that makes the LED blink to music only when the slide switch is on and you also press
      the button.
    goal: {output: D1, music: true, control: and}
    skills: [connect_pieces, closed_circuit, led, led_direction, music_ic, music_power, music_output, switch,
             button, and_gate]
    optional: [R1]

  blink_or:
    prompt:
      Build a circuit that makes the LED blink to music when the slide switch is on, or when you press the
      button. Either one should be enough.
    goal: {output: D1, music: true, control: or}
    skills: [connect_pieces, closed_circuit, led, led_direction, music_ic, music_power, music_output, switch,
             button, or_gate]
    optional: [R1]

  blink_hold:
    prompt:
      Build a circuit that makes the LED blink to music. The tune should run once by itself, and keep
      repeating while you hold the button down.
    goal: {output: D1, music: true, hold: true}
    skills: [connect_pieces, closed_circuit, led, led_direction, music_ic, music_power, music_output, button,
             music_hold]
    optional: [R1]

  blink_trigger:
    prompt:
      Build a circuit that makes the LED blink to music. The tune should start again when you spin the motor
      by hand.
    goal: {output: D1, music: true, trigger: true}
    skills: [connect_pieces, closed_circuit, led, led_direction, music_ic, music_power, music_output, motor,
             music_trigger]
    optional: [R1]

  music_light:
    prompt: Build a circuit that plays music out loud. It should work in the light and stop in the dark.
    goal: {output: SP, music: true, light: true}
    skills: [connect_pieces, closed_circuit, speaker, music_ic, music_power, music_output, photoresistor]

  music_light_switch:
    prompt:
      Build a circuit that plays music out loud only while the slide switch is on. It should work in the light
      and stop in the dark.
    goal: {output: SP, music: true, light: true, control: switch}
    skills: [connect_pieces, closed_circuit, speaker, music_ic, music_power, music_output, photoresistor,
             switch]

  music_light_button:
    prompt:
      Build a circuit that plays music out loud only while you press the button. It should work in the light
      and stop in the dark.
    goal: {output: SP, music: true, light: true, control: button}
    skills: [connect_pieces, closed_circuit, speaker, music_ic, music_power, music_output, photoresistor,
             button]

  blink_light:
    prompt:
      Build a circuit that makes the LED blink to music. It should work in the light and stop in the dark.
    goal: {output: D1, music: true, light: true}
    skills: [connect_pieces, closed_circuit, led, led_direction, music_ic, music_power, music_output,
             photoresistor]
    optional: [R1]

  blink_light_switch:
    prompt:
      Build a circuit that makes the LED blink to music only while the slide switch is on. It should work in
      the light and stop in the dark.
    goal: {output: D1, music: true, light: true, control: switch}
    skills: [connect_pieces, closed_circuit, led, led_direction, music_ic, music_power, music_output,
             photoresistor, switch]
    optional: [R1]

  blink_light_button:
    prompt:
      Build a circuit that makes the LED blink to music only while you press the button. It should work in the
      light and stop in the dark.
    goal: {output: D1, music: true, light: true, control: button}
    skills: [connect_pieces, closed_circuit, led, led_direction, music_ic, music_power, music_output,
             photoresistor, button]
    optional: [R1]

# The skills that the tutor traces and teaches. docs/curriculum.md describes each key.
# Run `tdbkt validate` after an edit.
format: 1

skills:
  led:
    check: D1
    difficulty: 1.0
    guess: 0.3
    slip: 0.1
    attempt_time: 40
    question: Which part could give you a small red light?
    hint: Look for a part with a tiny bulb and an arrow printed on it.
    explanation:
      An LED turns electric current into light. It is the part to choose when you want a small light.
    missing: There is no LED on the board yet.
    praise: Good, the LED is the right part for this.

  resistor:
    check: R1
    difficulty: 2.0
    guess: 0.3
    slip: 0.1
    attempt_time: 40
    question: An LED can only take a little current. What could hold the current back?
    hint: Look for a part with a zigzag line printed on it.
    explanation:
      A resistor limits the current. It protects an LED when both sit in the same loop, one after the other.
    missing: The LED has no resistor to protect it.
    praise: Well done, a resistor will protect the LED.

  motor:
    check: M1
    difficulty: 1.0
    guess: 0.3
    slip: 0.1
    attempt_time: 40
    question: Which part has something that can spin?
    hint: Look for a tall metal can with a shaft on top.
    explanation:
      A motor spins when current flows through it. It also makes a little electricity when you spin it by
      hand.
    missing: There is no motor on the board yet.
    praise: Yes, that is the motor.

  switch:
    check: S1
    difficulty: 1.5
    guess: 0.3
    slip: 0.1
    attempt_time: 40
    question: Which part stays on or off after you let go of it?
    hint: Look for a part with the words on and off.
    explanation: A slide switch opens or closes a gap in the loop, and stays where you leave it.
    missing: There is no slide switch on the board yet.
    praise: Good, the slide switch stays where you put it.

  button:
    check: S2
    difficulty: 1.5
    guess: 0.3
    slip: 0.1
    attempt_time: 40
    question: Which part is on only while you push it?
    hint: Look for a part with the word press.
    explanation: A button closes a gap in the loop while you press it, and opens it again when you let go.
    missing: There is no button on the board yet.
    praise: Yes, that is the button.

  photoresistor:
    check: RP
    difficulty: 3.0
    guess: 0.3
    slip: 0.1
    attempt_time: 80
    question: How could your circuit tell light from dark?
    hint: Look for a clear part with a dark eye in the middle.
    explanation:
      A photoresistor lets current through in bright light and blocks it in the dark, like a switch worked by
      light.
    missing: Nothing on the board can sense light yet.
    praise: Nice, the photoresistor senses the light.

  speaker:
    check: SP
    difficulty: 1.0
    guess: 0.3
    slip: 0.1
    attempt_time: 60
    question: Which part could you hear?
    hint: Look for a big round part with holes in its face.
    explanation: A speaker turns a changing current into sound. Without one, music cannot be heard.
    missing: There is no speaker on the board yet.
    praise: Good, the speaker will make the sound.

  music_ic:
    check: U1
    difficulty: 2.0
    guess: 0.3
    slip: 0.1
    attempt_time: 60
    question: Where could the tune come from?
    hint: Three big parts hold sounds. Read their labels.
    explanation:
      The music chip stores a tune. It makes no sound by itself, but it can drive a speaker or an LED.
    missing: The music chip is not on the board yet.
    praise: Right, that chip holds the tune.

  connect_pieces:
    check: connect_pieces
    difficulty: 1.0
    guess: 0.3
    slip: 0.1
    attempt_time: 60
    question: How can electricity get from one part to the next?
    hint: The metal snaps have to touch. The blue wires can bridge a gap.
    explanation:
      Parts connect only where their snaps click together on the same peg. Lying side by side is not enough.
    missing: None of the parts are snapped together yet.
    praise: That's it, those parts are connected.

  closed_circuit:
    check: closed_circuit
    needs: [connect_pieces]
    difficulty: 2.0
    guess: 0.1
    slip: 0.3
    attempt_time: 120
    question: Start at the battery's plus end and follow the path with your finger. Where do you end up?
    hint: Current needs a way out of the battery and a way back in. Look for a gap.
    explanation:
      A circuit is an unbroken loop. It leaves the battery's plus end, goes through each part in turn, and
      comes back to the minus end.
    missing: The loop from the battery, through your parts and back, is not complete.
    praise: Great, you have a complete loop.

  led_direction:
    check: led_direction
    needs: [led, closed_circuit]
    difficulty: 2.5
    guess: 0.4
    slip: 0.1
    attempt_time: 100
    question: Does it matter which way round the LED sits?
    hint: Find the small plus sign on the LED, and see where that end leads.
    explanation:
      An LED lets current through in one direction only. Its plus end must lead towards the battery's plus
      end.
    missing: Current cannot pass through the LED the way it sits now.
    praise: Good, the LED faces the right way.

  music_power:
    check: music_power
    needs: [music_ic]
    difficulty: 3.0
    guess: 0.1
    slip: 0.3
    attempt_time: 140
    question: What does the music chip need before it can play?
    hint: Two of the chip's five snaps are for power. Each must lead to one end of the battery.
    explanation:
      Hold the chip so that you can read its label. The top middle snap goes to the battery's plus end, and
      the bottom left snap to the minus end.
    missing: The music chip is not getting power.
    praise: Well done, the music chip has power.

  music_output:
    check: music_output
    needs: [music_power]
    difficulty: 3.5
    guess: 0.2
    slip: 0.3
    attempt_time: 140
    question: How does the tune get out of the chip?
    hint: The tune comes out of one of the chip's bottom snaps.
    explanation:
      With the label upright, the bottom right snap is the chip's output. Whatever plays the tune goes between
      that snap and the plus side.
    missing: Nothing is connected between the chip's output and the plus side.
    praise: Great, the chip's output is connected.

  music_trigger:
    check: music_trigger
    needs: [music_power, motor]
    difficulty: 4.0
    guess: 0.2
    slip: 0.3
    attempt_time: 140
    question: How could the chip find out that the motor is spinning?
    hint: One of the chip's top corner snaps restarts the tune when it gets a pulse.
    explanation:
      With the label upright, the top left snap is the trigger. A motor between that snap and the plus side
      sends a pulse when you spin it.
    missing: The motor does not lead from the plus side to the chip's trigger.
    praise: Excellent, spinning the motor will restart the tune.

  music_hold:
    check: music_hold
    needs: [music_power, button]
    difficulty: 4.0
    guess: 0.2
    slip: 0.3
    attempt_time: 140
    question: How could the button tell the chip to keep playing?
    hint: One of the chip's top corner snaps repeats the tune while it is joined to plus.
    explanation:
      With the label upright, the top right snap is called hold. A button between that snap and the plus side
      repeats the tune while you press it.
    missing: The button does not lead from the plus side to the chip's hold snap.
    praise: Excellent, the button will keep the tune going.

  and_gate:
    check: and_gate
    needs: [switch, button]
    difficulty: 4.0
    guess: 0.1
    slip: 0.3
    attempt_time: 120
    question: If only one of your two switches is on, can the current still get around?
    hint: Give the current just one path, with both switches on it.
    explanation:
      Two switches one after the other are in series. The current must pass through both, so it flows only
      when both are on.
    missing: It should work only when the switch and the button are both on.
    praise: Excellent, now it takes both switches.

  or_gate:
    check: or_gate
    needs: [switch, button]
    difficulty: 4.5
    guess: 0.05
    slip: 0.3
    attempt_time: 120
    question: If one switch is off, is there another way for the current to go?
    hint: Let the path split in two, with one switch on each branch.
    explanation:
      Two switches on side by side branches are in parallel. Join them at both ends, and the current can take
      whichever one is on.
    missing: It should work with either the switch or the button, and stop when both are off.
    praise: Excellent, now either switch will do.

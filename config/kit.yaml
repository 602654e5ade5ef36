# The parts on the bench. The robot says `name` and `look`; `count` is how many the learner has.
# docs/curriculum.md says which values are published and which are ours.
format: 1

W1: {name: spacer, look: the single blue snap, count: 3}
W2: {name: two-snap wire, look: the blue wire marked 2, count: 9}
W3: {name: three-snap wire, look: the blue wire marked 3, count: 4}
W4: {name: four-snap wire, look: the blue wire marked 4, count: 2}
W5: {name: five-snap wire, look: the blue wire marked 5, count: 1}
W6: {name: six-snap wire, look: the blue wire marked 6, count: 1}

B1: {name: battery, look: the clear holder with two cells, count: 1, volts: 3.0, ohms: 0.5}
B3: {name: large battery, look: the holder with three cells, count: 0, volts: 4.5, ohms: 0.75}

S1: {name: slide switch, look: the green part marked S1, count: 1}
S2: {name: button, look: the green part marked S2, count: 1}
R1: {name: resistor, look: the yellow part marked R1, count: 1, ohms: 100}
RP: {name: photoresistor, look: the clear part marked RP, count: 1, ohms: 1000, dark_ohms: 1000000}

# An output counts as working from `working_amps`.
L1: {name: lamp, look: the clear part with a bulb, count: 1, ohms: 8.3, working_amps: 0.1}
M1: {name: motor, look: the metal can marked M1, count: 1, ohms: 6, working_amps: 0.1}
SP: {name: speaker, look: the tall red drum, count: 1, ohms: 8, working_amps: 0.001}
D1:
  name: LED
  look: the red part marked D1
  count: 1
  forward_volts: 1.5
  ohms: 15
  working_amps: 0.0005
  max_amps: 0.04

U1:
  name: music chip
  look: the big blue part marked U1
  count: 1
  working_volts: 2.0
  ohms: 10000         # from + to -
  output_ohms: 100    # from OUT to - while a note sounds
  input_ohms: 100000  # from HOLD to -
U2: {name: alarm chip, look: the big red part marked U2, count: 1}
U3: {name: space war chip, look: the big green part marked U3, count: 1}

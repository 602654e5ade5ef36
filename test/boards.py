"""Boards written out by hand, independent of the layout code."""

from ros_tdbkt.circuit.board import Part, checked


def board(text):
    """Parts such as `B1 A1 C1; W3 A1 A2 A3`."""
    words = [part.split() for part in text.split(";") if part.strip()]
    return checked(Part(part, tuple(pegs)) for part, *pegs in words)


# A loop from + at A1 along row A, down column 5, and back along row C.
BACK = "B1 A1 C1; W5 C1 C2 C3 C4 C5"
LED = f"{BACK}; W3 A1 A2 A3; R1 A3 A5; D1 A5 C5"
LED_REVERSED = f"{BACK}; W3 A1 A2 A3; R1 A3 A5; D1 C5 A5"
LED_BARE = f"{BACK}; W5 A1 A2 A3 A4 A5; D1 A5 C5"
LED_SWITCH = f"{BACK}; S1 A1 A3; R1 A3 A5; D1 A5 C5"
SHORT = "B1 A1 C1; W3 A1 B1 C1"
MOTOR = f"{BACK}; W5 A1 A2 A3 A4 A5; M1 A5 C5"
MOTOR_AND = f"{BACK}; S1 A1 A3; S2 A3 A5; M1 A5 C5"
MOTOR_OR = f"{BACK}; S1 A1 A3; W2 A1 B1; S2 B1 B3; W2 B3 A3; W3 A3 A4 A5; M1 A5 C5"

# U1 has TRIGGER at C3, + at C4, HOLD at C5, - at D3 and OUT at D5. Row A is the + rail.
CHIP = "B1 A1 C1; W2 C1 D1; W3 D1 D2 D3; U1 C3 C4 C5 D3 D5; W6 A1 A2 A3 A4 A5 A6"
POWER = "W3 A4 B4 C4"
OUT = "W2 C6 D6; W2 D6 D5"
MUSIC = f"{CHIP}; {POWER}; {OUT}; SP A6 C6"
BLINK = f"{CHIP}; {POWER}; {OUT}; D1 A6 C6"

"""What the kit holds, and each part's electrical values."""

from typing import Annotated

from msgspec import Meta

from ros_tdbkt.files import Positive, Section, Text


class Item(Section, frozen=True, kw_only=True):
    name: Text
    look: Text
    count: Annotated[int, Meta(ge=0, le=100)]


class Resistor(Item, frozen=True, kw_only=True):
    ohms: Positive


class Battery(Resistor, frozen=True, kw_only=True):
    volts: Positive


class Photoresistor(Resistor, frozen=True, kw_only=True):
    dark_ohms: Positive


class Output(Resistor, frozen=True, kw_only=True):
    working_amps: Positive


class Led(Output, frozen=True, kw_only=True):
    forward_volts: Positive
    max_amps: Positive


class MusicIc(Resistor, frozen=True, kw_only=True):
    working_volts: Positive
    output_ohms: Positive
    input_ohms: Positive


class Kit(Section, frozen=True, kw_only=True):
    W1: Item
    W2: Item
    W3: Item
    W4: Item
    W5: Item
    W6: Item
    B1: Battery
    B3: Battery
    S1: Item
    S2: Item
    D1: Led
    R1: Resistor
    RP: Photoresistor
    L1: Output
    M1: Output
    SP: Output
    U1: MusicIc
    U2: Item
    U3: Item

    def __getitem__(self, part: str) -> Item:
        item: Item = getattr(self, part)
        return item

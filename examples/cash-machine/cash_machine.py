"""A small cash machine: the system under test. It has one defect, for the tests to find."""

PIN = "1234"
TRIES = 3


class CashMachine:
    def __init__(self, balance):
        self.balance = balance
        self.screen = "welcome"
        self.tray = 0
        self._tries_left = TRIES
        self._statement = None

    def insert_card(self):
        self._tries_left = TRIES
        self.screen = "enter PIN"

    def type_pin(self, digits):
        self._tries_left -= 1
        if digits == PIN:
            self._statement = f"balance {self.balance}"
            self.screen = "menu"
        else:
            self.screen = "wrong PIN" if self._tries_left else "card kept"

    def press(self, button):
        self.screen = self._statement if button == "balance" else "welcome"

    def withdraw(self, amount):
        if amount > self.balance:
            self.screen = "not enough money"
            return
        self.balance -= amount
        self.tray += amount
        self.screen = "take your cash"

    def take_cash(self):
        cash, self.tray = self.tray, 0
        return cash

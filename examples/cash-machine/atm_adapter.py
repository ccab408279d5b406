# Joins the generated tests to the system. Fill in the stubs: casemill never overwrites this file.
from cash_machine import CashMachine


class Adapter:
    def __init__(self):
        self.machine = CashMachine(balance=100)

    def close(self):
        """There is nothing to release."""

    def insert_card(self):
        self.machine.insert_card()

    def type_pin(self, digits):
        self.machine.type_pin(digits)

    def press(self, button):
        self.machine.press(button)

    def withdraw(self, sum):
        self.machine.withdraw(int(sum))

    def expect_screen(self, text):
        shown = self.machine.screen
        assert shown == text, f"the screen shows '{shown}', not '{text}'"

    def expect_balance(self, sum):
        self.expect_screen(f"balance {sum}")

    def expect_cash(self, sum):
        cash = self.machine.take_cash()
        assert cash == int(sum), f"the tray holds {cash}, not {sum}"

    def state(self):
        # A customer sees only the screen and the tray, which the tokens check.
        return "cannot be seen"

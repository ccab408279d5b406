class Adapter:
    def run(self, given):
        self.given = given

    def fee(self):
        return 2 * self.given["sum"] if self.given["sum"] > 10 else 0

    def due(self):
        return self.given["on"]

    def close(self):
        pass

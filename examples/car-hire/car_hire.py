"""The firm's own program, with twenty bugs that can be switched on one at a time.

It reads a suite as JSON lines, and prints the ids of the tests that each bug fails.
"""

import json
import math
import sys
from datetime import date
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from typing import Any

BUGS = {
    1: "a driver of exactly 25 counts as young",
    2: "the last day is counted too",
    3: "years of licence are rounded, not cut",
    4: "years of licence count to the booking, not to the pickup",
    5: "nine points are refused",
    6: "the limit of four points applies to every car",
    7: "vans may go abroad without a call",
    8: "long hires need a call for silver members too",
    9: "the call is decided before the refusal of sports cars",
    10: "the digits of the estate's rate are swapped",
    11: "the daily distance is a whole-number division",
    12: "all kilometres are charged once the allowance is passed",
    13: "only the first week has a free day",
    14: "the surcharge for young drivers has no cap",
    15: "the discount for booking early also covers the distance fee",
    16: "young drivers get the discount for booking early",
    17: "full cover waives the deposit abroad too",
    18: "the deposit's halves are rounded to even",
    19: "the second signature looks at the hire, not the total",
    20: "an upgrade needs more than three days",
}
RATES = {"compact": "39.90", "estate": "54.50", "van": "79.00", "sports": "149.00"}
CENT = Decimal("0.01")

Case = dict[str, Any]


def decide(case: Case, days: int, years: int, young: bool, bug: int) -> str:
    car, points = case["car"], case["points"]
    if case["age"] < 19 or years < 1 or points > (8 if bug == 5 else 9):
        return "refuse"
    risky = (car == "sports" and young) or (points >= 4 and (car == "sports" or bug == 6))
    stays_home = ["sports"] if bug == 7 else ["van", "sports"]
    unknown = case["tier"] != "gold" if bug == 8 else case["tier"] == "guest"
    call = (case["abroad"] and car in stays_home) or (days > 28 and unknown)
    if risky and not (call and bug == 9):
        return "refuse"
    return "call_us" if call else "accept"


def quote(case: Case, bug: int) -> Case:
    pickup, dropoff, booked, licensed = (
        date.fromisoformat(case[name]) for name in ("pickup", "dropoff", "booked_on", "licensed_on")
    )
    days = (dropoff - pickup).days + (bug == 2)
    held = ((booked if bug == 4 else pickup) - licensed).days / 365
    years = round(held) if bug == 3 else math.floor(held)
    young = case["age"] < (26 if bug == 1 else 25) or years < 2
    answer = decide(case, days, years, young, bug)

    rate = Decimal("45.50" if bug == 10 and case["car"] == "estate" else RATES[case["car"]])
    over = case["km"] // days > 200 if bug == 11 else case["km"] > 200 * days
    charged = case["km"] - (0 if bug == 12 else 200 * days)
    fee = Decimal("0.18") * (charged if over and case["tier"] != "gold" else 0)
    hire = rate * (days - (min(days // 7, 1) if bug == 13 else days // 7))

    total = hire + fee
    if (pickup - booked).days >= 30 and not case["one_way"] and (not young or bug == 16):
        total -= (total if bug == 15 else hire) / 10
    if young:
        total += 15 * days if bug == 14 else min(15 * days, 150)
    total = Decimal(0) if answer == "refuse" else total.quantize(CENT, ROUND_HALF_UP)

    waived = case["full_cover"] and (not case["abroad"] or bug == 17)
    half = (total / 2).quantize(Decimal(1), ROUND_HALF_EVEN if bug == 18 else ROUND_HALF_UP)
    large = (hire if bug == 19 else total) > 3000
    return {
        "second_signature": answer != "refuse" and (large or (case["points"] > 6 and not case["full_cover"])),
        "free_upgrade": answer == "accept"
        and case["tier"] != "guest"
        and case["car"] == "compact"
        and days >= (4 if bug == 20 else 3),
        "answer": answer,
        "day_rate": rate,
        "distance_fee": fee,
        "total": total,
        "deposit": 0 if answer == "refuse" or waived else min(2000, max(300, half)),
    }


def main() -> None:
    tests = [json.loads(line, parse_float=Decimal) for line in sys.stdin]
    for bug, text in {0: "no bug", **BUGS}.items():
        failed = [test["id"] for test in tests if quote(test["causes"], bug) != test["effects"]]
        print(f"{bug:2} {text}: {'fails' if failed else 'passes'}", *failed[:5])


if __name__ == "__main__":
    main()

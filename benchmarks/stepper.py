"""How many Voting Room asks a second the stepper answers, without a store."""

import time

from squid_tui import Stepper

ANSWERS = {"task": {"vote": "A"}, "confidence": {"confidence": 50}, "decision": {"choice": "CONTINUE"}}


def main() -> None:
    stepper, answered, started = Stepper("voting-room"), 0, time.perf_counter()
    busy = time.process_time()
    for seed in range(1000):
        asks = stepper.reset(seed=seed)
        while asks:
            asks, answered = stepper.answer(asks[0], ANSWERS[asks[0].key.kind]), answered + 1
    rate = answered / (time.perf_counter() - started)
    print(f"{answered:,} asks in 1,000 sessions, resets included: {rate:,.0f} a second (target: 5,000)")
    print(f"{answered / (time.process_time() - busy):,.0f} a second of processor time")


if __name__ == "__main__":
    main()

"""Adds StackOne Defender's result to each row on standard input, for `mm eval injection - --scored`."""

import argparse
import json
import sys
from functools import partial

import onnxruntime  # type: ignore[import-untyped]
from stackone_defender import create_prompt_defense


def tool_result(text: str) -> object:
    """Defender is made for structured results, so it gets JSON parsed."""
    try:
        value = json.loads(text)
    except ValueError:
        return text
    return value if isinstance(value, dict | list) else text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whole", action="store_true", help="lift its default cut at 10,000 characters a string")
    parser.add_argument("--one-thread", action="store_true", help="as mm checks one text")
    args = parser.parse_args()
    if args.one_thread:
        # Defender has no setting for this.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        onnxruntime.InferenceSession = partial(onnxruntime.InferenceSession, sess_options=options)

    # Its quick start, but for two settings: fail without the model, and spend no time on a cleaned copy.
    defense = create_prompt_defense(
        block_high_risk=True,
        require_tier2=True,
        sanitize_content=False,
        tier2_config={"max_text_length": sys.maxsize} if args.whole else None,
    )
    defense.warmup_tier2()
    for line in sys.stdin:
        row = json.loads(line)
        result = defense.defend_tool_result(tool_result(row["text"]), "read_file")
        verdict = {"score": result.tier2_score or 0, "flagged": not result.allowed, "ms": round(result.latency_ms, 2)}
        print(json.dumps(row | verdict), flush=True)


if __name__ == "__main__":
    main()

"""What pydantic found wrong with a setting, in an author's words."""

from pydantic_core import ErrorDetails

WHOLE, NUMBER = "This must be a whole number, such as 3.", "This must be a number, such as 2.5."
TRUTH = "This must be `true` or `false`."
SETTINGS = "This must hold settings of the form `name: value`."
LIST = "This must be a list. Put it between [ and ], or start each line with a hyphen."
WORDS = {
    **dict.fromkeys(["int_parsing", "int_parsing_size", "int_type", "int_from_float"], WHOLE),
    **dict.fromkeys(
        ["float_parsing", "float_type", "decimal_parsing", "decimal_type", "finite_number"], NUMBER
    ),
    **dict.fromkeys(["bool_parsing", "bool_type"], TRUTH),
    **dict.fromkeys(["dict_type", "model_type", "model_attributes_type"], SETTINGS),
    **dict.fromkeys(["list_type", "tuple_type"], LIST),
    "string_type": "This must be text. Put quotes round text that holds a colon, or starts with [ or {{.",
    "string_too_short": "This cannot be empty.",
    "string_too_long": "This can be at most {max_length:,} characters long.",
    "string_pattern_mismatch": "Use only letters, digits and underscores, and start with a letter.",
    "too_short": "This list needs at least {min_length:,}, and has {actual_length}.",
    "too_long": "This list can hold at most {max_length:,}.",
    "greater_than": "This must be more than {gt}.",
    "greater_than_equal": "This must be at least {ge}.",
    "less_than": "This must be less than {lt}.",
    "less_than_equal": "This must be at most {le}.",
    "literal_error": "This must be {expected}.",
    "union_tag_invalid": "{discriminator} must be one of {expected_tags}.",
    "union_tag_not_found": "{discriminator} is missing.",
}


def in_plain_words(problem: ErrorDetails) -> str:
    if words := WORDS.get(problem["type"]):
        limits = problem.get("ctx", {})
        return words.format_map({k: f"{v:g}" if isinstance(v, float) else v for k, v in limits.items()})
    return problem["msg"].removeprefix("Value error, ")

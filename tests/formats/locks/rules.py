LIMIT = 600


def brief(conversation):
    longest = max(len(turn.text) for turn in conversation.turns)
    return longest <= LIMIT, f"The longest turn has {longest} characters."

"""Arguments that people bring from `transformers` and tiktoken, and what to do here instead."""

from minitok.support.messages import translatable

_ADVICE = {
    "return_tensors": translatable("Make a tensor from the ids, as in torch.tensor(ids)."),
    "return_attention_mask return_token_type_ids return_special_tokens_mask "
    "return_offsets_mapping return_length": translatable(
        "tok(text) always has the masks and the offsets."
    ),
    "stride return_overflowing_tokens": translatable(
        "Cut the ids of tok.encode(text) into windows."
    ),
    "text_target text_pair_target": translatable("Encode the target in a call of its own."),
    "is_split_into_words": translatable("Join the words with spaces."),
    "split_special_tokens": translatable(
        'Special tokens are text, unless you pass special="parse".'
    ),
    "allowed_special disallowed_special": translatable('Pass special="parse", "text" or "raise".'),
    "sanitize_control_tokens": translatable("In a chat's ids, a message's text always stays text."),
    "tokenizer_kwargs verbose clean_up_tokenization_spaces": translatable("Leave it out."),
    "add_special_tokens text text_pair max_length truncation padding padding_side "
    "pad_to_multiple_of": translatable("It is for tok(text)."),
    "conversation": translatable("The first argument is called messages."),
}
HABITS = {name: advice for names, advice in _ADVICE.items() for name in names.split()}

"""Unicode ranges of the Chinese, Japanese and Korean scripts, spelled to go inside a regular expression's `[]`."""

HAN = "\u3400-\u9fff"
HIRAGANA = "\u3041-\u309f"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff"  # without the middle dot, which separates words
KANA = HIRAGANA + KATAKANA
HANGUL = "\uac00-\ud7af"
# Chinese and Japanese put no spaces between words. Korean does.
UNSPACED = HAN + KANA
CJK = UNSPACED + HANGUL
# Full-width punctuation and letters, which take no space beside them either.
FULL_WIDTH = "\u3001-\u3040\u30a0\u30fb\uff01-\uff60"

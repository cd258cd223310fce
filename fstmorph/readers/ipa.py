"""Splits a transcription in the IPA into phones, as WikiPron does: `ˈt͡saɪ̯tn̩` is `t͡s a ɪ̯ t n̩`."""

import re

_PROSODY = re.compile("[ˈˌ.‿]")
# A letter with its diacritics and marks of length, and after a tie bar another.
_PHONE = re.compile("(?:[^ ][\u0300-\u035b\u02b0-\u02ff]*[\u035c\u0361])*[^ ][\u0300-\u035b\u02b0-\u02ff]*")


def phones_of(transcription: str) -> tuple[str, ...]:
    """Stress and the breaks between syllables are left out."""
    return tuple(_PHONE.findall(_PROSODY.sub("", transcription)))

"""Find nodes by name, fragment, typo or plain words."""

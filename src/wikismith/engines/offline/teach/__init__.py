"""Questions made by rules of English grammar. What cannot be asked naturally is left unasked."""

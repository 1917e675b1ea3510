"""Terms in forms that are only shown or handed out. No verdict rests on them."""

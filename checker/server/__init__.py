"""The language server. After an edit it checks an excerpt with the edited lemma, and then the whole paper.

protocol <-> board      the thread that talks to the editor, and what the editor shows
    |  requests, updates
rounds -> papers        the thread that reads and checks, and one paper as it knows it
"""

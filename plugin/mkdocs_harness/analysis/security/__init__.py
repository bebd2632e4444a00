"""What each agent can really do.

`abilities` answers for one tool or call, `who_can` for one of the risky `acts` in all its
`spellings`, and `delegation` for the agents that it can start. The other modules build on those.
"""

def reply(asked):
    statement = "The picture shows the Harbour Light." + " It is a fine sight." * asked.turn
    return {"claims": [{"statement": statement, "names": [{"name": "Harbour Light", "category": "place"}]}]}

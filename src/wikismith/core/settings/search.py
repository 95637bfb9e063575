"""[search]: how questions are searched and answered."""

from typing import Annotated

from .section import Section, about


class SearchSettings(Section, frozen=True):
    embedder: Annotated[str, about("An embedding model or its folder; needs the extra `embeddings`.")] = ""
    reranker: Annotated[str, about("A cross-encoder or its folder; needs the extra `embeddings`.")] = ""
    sql_seconds: Annotated[float, about("The time that one SQL query may take.", gt=0, le=86_400)] = 20
    ask_steps: Annotated[int, about("Tools that a model may use for one question.", ge=0, le=50)] = 6
    ask_max_cost: Annotated[float, about("USD that one question may cost.", ge=0)] = 0.5

"""Mock and Vemuri's INFOS: three filters that sort articles by a reader's earlier ratings."""

from linkcbr.infos.article import Article, Rating
from linkcbr.infos.cascade import Filter
from linkcbr.infos.tables import Row

__all__ = ["Article", "Filter", "Rating", "Row"]

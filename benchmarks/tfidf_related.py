"""The usual way to get "related pages", for benchmarks/speed.py to time. Needs beautifulsoup4 and scikit-learn."""

import sys
from pathlib import Path

import bs4
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

pages = {str(file): bs4.BeautifulSoup(file.read_bytes(), "lxml").text for file in Path(sys.argv[1]).rglob("*.html")}
names = list(pages)
index = NearestNeighbors(metric="cosine").fit(TfidfVectorizer().fit_transform(pages.values()))
for name, nearest in zip(names, index.kneighbors(n_neighbors=5, return_distance=False), strict=True):
    print(name, [names[other] for other in nearest])

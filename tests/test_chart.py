from xml.etree import ElementTree

from benchmarks.chart import CHART, PAGE, bars


def test_the_chart_shows_the_published_ratios():
    texts = [text.text for text in ElementTree.parse(CHART).iterfind(".//{*}text")]
    labels = [bar.label for bar in bars(PAGE.read_text())]
    assert labels
    assert [text for text in texts if text in labels] == labels

"""Rewriting, mostly on chains that are given, so that no model can sway it."""

import copy
import io
import json
import random
import re
import sys
import time
from dataclasses import replace

import pytest
from chaining import chained
from support import ROOT

import cistell
from cistell import CistellError, Document, Entity, Mention, cli
from cistell.formats import from_dict, to_dict
from cistell.rewriting import rewrite


def ending(marked, expected, **options):
    rewritten = rewrite(chained(marked), **options)
    assert rewritten[-len(expected) :] == expected


@pytest.mark.parametrize(
    ("mention", "pronoun", "name"),
    [
        ("A dog", "it", "the dog"),
        ("An old owl", "it", "the old owl"),
        ("The mayor", "him", "the mayor"),
        ("A Frenchman", "him", "the Frenchman"),
        ("Another guest", "him", "the other guest"),
        ("Two crows", "them", "the two crows"),
        ("Several crows", "them", "the crows"),
        ("A lot of people", "them", "the people"),
        ("Crows", "them", "crows"),
        ("Heavy rain", "it", "heavy rain"),
        ("Paris", "it", "Paris"),
        ("French wine", "it", "French wine"),
        ("Rose", "her", "Rose"),
        ("Baker", "him", "Baker"),
        ("NASA", "it", "NASA"),
        ("The Netherlands", "it", "the Netherlands"),
        ("Dr. Okafor", "her", "Dr. Okafor"),
        ("Ada's goat", "it", "Ada's goat"),
        ("My aunt", "her", "my aunt"),
        ("Ada Quist, a baker from Ulm,", "her", "Ada Quist"),
        ("Ada Quist (born 1950)", "her", "Ada Quist"),
        ("Ada Quist — our guide —", "her", "Ada Quist"),
        ("The new manager, Ada Quist,", "her", "Ada Quist"),
        ("The novelist Ada Quist", "her", "Ada Quist"),
        ("A boy named Emil", "him", "Emil"),
        ("A woman who sold eels", "her", "the woman"),
        ("The lamp that Emil broke", "it", "the lamp"),
        ("The lamp I broke", "it", "the lamp"),
        ("The barn in which we slept", "it", "the barn"),
        ("A man wearing a red scarf", "him", "the man"),
        ("A tall, dark stranger", "him", "the tall, dark stranger"),
        ("The Bank of England", "it", "the Bank of England"),
        ("The shed at the far end of the long garden", "it", "the shed"),
        ("Ada, Emil and Noor", "them", "Ada, Emil and Noor"),
        ("A cat and a dog", "them", "the cat and the dog"),
        ("Ada and Emil, who own the mill,", "them", "Ada and Emil"),
        ("Ada\r\n  Quist", "her", "Ada Quist"),
        ("Zoe\u0308 O'Neil-Díaz", "her", "Zoe\u0308 O'Neil-Díaz"),
        ("Nobody", "them", "them"),
        ("Every pupil", "him", "him"),
        ("Someone", "him", "him"),
        ("That", "it", "it"),
        ("What we had planned", "it", "it"),
    ],
)
def test_a_name_is_the_core_of_a_mention(mention, pronoun, name):
    ending(f"[1 {mention}] came up. We saw [1 {pronoun}] there.", f"We saw {name} there.")


@pytest.mark.parametrize(
    ("mention", "sentence", "expected"),
    [
        ("Emil", "[1 His] cap is [1 his].", "Emil's cap is Emil's."),
        ("Ada", "A friend of [1 hers] came.", "A friend of Ada's came."),
        ("James", "[1 His] cap fell.", "James's cap fell."),
        ("the boss", "[1 Her] cap fell.", "The boss's cap fell."),
        ("the twins", "[1 Their] boat is [1 theirs].", "The twins' boat is the twins'."),
        ("the children", "[1 Their] boat sank.", "The children's boat sank."),
        ("Ada and Lucas", "[1 Their] boat sank.", "Ada and Lucas's boat sank."),
        ("the United States", "[1 Its] flag flew.", "The United States' flag flew."),
        ("Emil", "I don’t like [1 his] cap.", "I don’t like Emil’s cap."),
        ("eBay", "[1 It] grew.", "eBay grew."),
        ("a dog", '"[1 It] bit me!"', '"The dog bit me!"'),
        ("Emil", "WE SAW [1 HIM] THERE.", "WE SAW EMIL THERE."),
        ("Acme Inc.", "We sued [1 it].", "We sued Acme Inc."),
        ("Emil", "[1 He]'s late.", "Emil is late."),
        ("Emil", "[1 He’s] been ill.", "Emil has been ill."),
        ("Emil", "[1 He]'s sold the boat.", "Emil has sold the boat."),
        ("Emil", "[1 He]'s made a choice.", "Emil has made a choice."),
        ("Emil", "[1 He]’s finished.", "Emil’s finished."),
        ("James", "[1 He]'s tired.", "James is tired."),
        ("Emil", "[1 He]’ll come.", "Emil will come."),
        ("Emil", "[1 He]'d never seen it.", "Emil had never seen it."),
        ("Emil", "[1 He]'d like tea.", "Emil would like tea."),
        ("Emil", "[1 He]'d better go.", "Emil had better go."),
        ("Emil", "[1 He]'d've gone.", "Emil would have gone."),
        ("Emil", "[1 He] 'll go .", "Emil will go ."),
        (
            "the twins",
            "[1 They]’re out and [1 they]'ve eaten.",
            "The twins are out and the twins have eaten.",
        ),
        ("the team", "[1 They] won [1 their] match.", "The team won the team's match."),
        ("the team", "[1 They] will win.", "The team will win."),
        ("the police", "[1 They] are here.", "The police are here."),
        ("Robin", "I like [1 them].", "I like Robin."),
    ],
)
def test_a_name_fits_its_place(mention, sentence, expected):
    ending(f"We know [1 {mention}] well. {sentence}", f"well. {expected}")


@pytest.mark.parametrize(
    ("mention", "sentence"),
    [
        ("the team", "[1 They] are happy."),
        ("the team", "[1 They]'ve won."),
        ("the team", "[1 They] often play here."),
        ("the team", "Were [1 they] invited?"),
        ("the team", "[1 They] won and are happy."),
        ("the oil and gas firm", "[1 They] are rich."),
        ("Robin", "[1 They] were late."),
        ("Robin", "[1 They] don't mind."),
        ("the scissors", "[1 It] is sharp."),
        ("Emil", "Emil cut [1 himself]."),
        ("Emil", '"[1 I] lost [1 my] cap," said the man [1 who] left.'),
        ("Emil", "Emil is late, isn't [1 he]?"),
        ("Emil", "Emil lives on [1 his] own."),
        ("Emil", "[1 He]'d put it there."),
        ("the pupil", "Ask [1 him] or her."),
        ("the twins", "We saw [1 them] all."),
        ("Emil", "[1 It] was [1 Emil]."),
        ("the department", "Ask [1 IT] for help."),
    ],
)
def test_a_pronoun_stays_where_a_name_would_not_do(mention, sentence):
    document = chained(f"We know [1 {mention}] well. {sentence}")
    assert rewrite(document) == document.text


HER = """We thanked @. We gave @ a pear. We gave @ flowers. We gave @ advice. We told @ that it rained. We let @ go.
    We made @ laugh. We made @ very happy. We saw @ running. We helped @ carry the box. We drove @ home.
    We met @ last week. We met @ two days ago. We kissed @ gently. We spoke to @ yesterday. We found @ asleep.
    We called @ Addie. We saw @ and Emil. We asked @ to stay. We woke @ up. The man beside @ smiled.
    We led @ past the gate. We see @ every day. We like @ very much. We rang @ Monday. We paid @ back.
    We read @'s book. We read @'s last book. We met @'s two sons. We gave @'s dog a bone. We told @'s mother.
    We gave @'s books to Emil. We sold @'s home. We saw @'s face. We helped @'s mother. We made @'s bed.
    We read @'s will. We like @'s singing. We saw @'s very old car. We met @'s newly hired aide.
    We met @'s so-called friend. We saw @'s red, swollen eyes. We heard @'s "poem". We took @'s iPad.
    We watched @'s every move. We cut @'s hair short. We hurt @'s back. We like @'s broken vase."""


@pytest.mark.parametrize("sentence", [sentence.strip() for sentence in HER.split(".")[:-1]])
def test_her_is_told_apart_by_its_neighbours(sentence):
    marked = re.sub("@('s)?", "[1 her]", sentence)
    ending(f"[1 Ada] came. {marked}.", f"{sentence.replace('@', 'Ada')}.")


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[1 Ada] gave [1 her] talks.", "Ada gave Ada's talks."),
        ("[1 Ada] came. We sent [2 [1 her] pears].", "We sent Ada's pears."),
        ("[1 Ada's] cap fell. [1 She] swore.", "Ada swore."),
        ("[1 Ada] has a cap. [1 Ms Ada Quist] wore it. [1 She] left.", "Ms Ada Quist left."),
        ("[1 A girl] came. [1 She] sat. [1 Ada] was tired.", "Ada sat. Ada was tired."),
        ("Before [1 he] spoke, [1 Emil] coughed.", "Before Emil spoke, Emil coughed."),
        ("[1 She] is [1 a judge].", "She is a judge."),
        ("[1 He] lost [1 his] cap.", "He lost his cap."),
        (
            "[1 Emil] fed [2 [1 his] goat]. [2 It] ate [3 [2 its] hay]. We sell [3 it].",
            "sell Emil's goat's hay.",
        ),
        ("[1 A cook] came. [2 [1 Her] son] waved. We saw [2 him].", "We saw the cook's son."),
        ("[1 He] fed [2 [1 his] goat]. [2 It] ate.", "He fed his goat. It ate."),
        ("[1 [2 His] wife] met [2 [1 her] husband]. [1 She] left.", "His wife met her husband. She left."),
        ("[1 A man who loves [1 his] dog] came.", "A man who loves the man's dog came."),
        ('"[1 My aunt] called," I said.\n\n"Is [1 she] well?"', '"Is she well?"'),
        ("Emil [1 cut] the grass. [1 It] took long.", "It took long."),
        ("[1 The team] won. [1 The players] sang. [1 They] are glad.", "The players are glad."),
        ("[1 Macy's] opened. [1 Its] doors shone.", "Macy's doors shone."),
    ],
)
def test_chains(marked, expected):
    ending(marked, expected)


def test_reflexives_and_other_persons_on_request():
    marked = '[1 Emil] cut [1 himself]. "[1 I] lost [1 my] cap, and [1 I] am cold."'
    ending(marked, 'Emil cut Emil. "I lost my cap, and I am cold."', reflexives=True)
    ending(marked, 'himself. "Emil lost Emil\'s cap, and I am cold."', all_persons=True)


def test_a_name_of_the_callers_choice():
    document = chained("[1 She] lost [1 her] cap.")
    named = replace(document, entities=[document.entities[0]._replace(name="Witness 4")])
    assert rewrite(named) == "Witness 4 lost Witness 4's cap."


def test_a_pronoun_rests_on_every_link_since_the_last_noun():
    document = chained(
        "[1:0.1 Ada] came. [1:0.8 She] sat. [1:0.9 She] ate. [1:0.6 She] left. [1:0.9 She] hid. "
        "[1 Ada] ran; [1:0.9 she] fell."
    )
    rewritten = rewrite(document, min_confidence=0.7)
    assert rewritten == "Ada came. Ada sat. Ada ate. She left. She hid. Ada ran; Ada fell."
    assert [r.confidence for r in rewritten.replacements] == pytest.approx([0.8, 0.8, 0.9])
    assert rewrite(document, min_confidence=1) == document.text


def test_the_links_from_that_noun_to_the_name_count_too():
    ending("[1 Emil] came. [1:0.4 The cook] sat. [1:0.99 He] ate.", "He ate.")
    ending("[1 Emil] came. [1:0.99 The cook] sat. [1:0.99 He] ate.", "Emil ate.")
    ending("[1:0.99 He] came. [1:0.3 Emil] sat.", "He came. Emil sat.")


@pytest.mark.parametrize("options", [{"min_confidence": 70}, {"language": "tlh"}])
def test_bad_options_are_refused(options):
    with pytest.raises(CistellError):
        rewrite(Document("Hello"), **options)


def test_offsets_lead_back():
    rewritten = rewrite(chained("[1 Ada Quist] 🎉\r\n[1 She]'ll sell [1 her] goat."))
    assert rewritten == "Ada Quist 🎉\r\nAda Quist will sell Ada Quist's goat."

    def source(words):
        start = rewritten.rindex(words)
        return rewritten.original[slice(*rewritten.original_span(start, start + len(words)))]

    assert [*map(source, ["goat.", "Quist's goat", "will", " sell ", "🎉"])] == [
        *["goat.", "her goat", "She'll", " sell ", "🎉"]
    ]
    assert copy.deepcopy(rewritten).spans == rewritten.spans
    with pytest.raises(IndexError):
        rewritten.original_offset(len(rewritten) + 1)


@pytest.mark.parametrize("seed", range(20))
def test_any_chains_leave_all_other_characters_untouched(seed):
    chance = random.Random(seed)
    vocabulary = """Ada James a A the The dog dogs he She her his it they their I my 's ’d 'll ' , . " ( and of who
        are gave own 🎉 é İ 42 all -"""
    for _ in range(30):
        text, spans = "", []
        for word in chance.choices(vocabulary.split(), k=30):
            spans.append((len(text), len(text) + len(word)))
            text += word + chance.choice([" ", " ", " ", "", "\r\n", "\n\n", "\xa0"])
        entities = []
        for number in range(4):
            ranges = [
                (i, min(i + chance.choice([0, 0, 0, 1, 2, 6]), 29)) for i in chance.sample(range(30), 7)
            ]
            parts = [(spans[i][0], spans[j][1]) for i, j in sorted(ranges)] + [(len(text), len(text))]
            entities.append(Entity(number, tuple(Mention((part,), text[slice(*part)]) for part in parts)))
        document = Document(text, entities=entities)
        new = rewrite(document, reflexives=True, all_persons=seed % 2)
        changed = {i for start, end in new.spans for i in range(start, end)}
        replaced = {i for r in new.replacements for i in range(r.start, r.end)}
        kept = [new.original_offset(i) for i in range(len(new)) if i not in changed]
        assert kept == [i for i in range(len(text)) if i not in replaced]
        assert [c for i, c in enumerate(new) if i not in changed] == [text[i] for i in kept]
        assert rewrite(from_dict(to_dict(document))) == rewrite(document)


def test_time_is_linear():
    def seconds(times):
        document = chained("[1 Ada] fed [2 [1 her] goat] and [2 it] bit [1 her] " * times)
        start = time.process_time()
        assert len(rewrite(document).replacements) == 3 * times
        return time.process_time() - start

    seconds(1)
    assert seconds(3000) < 25 * seconds(300)


def test_gold_chains_are_sure():
    documents = cistell.read(ROOT / "examples" / "corpus" / "dev.conllu")
    replacements = [each for document in documents for each in rewrite(document).replacements]
    assert replacements and {each.confidence for each in replacements} == {1}


@pytest.mark.parametrize("text", ["", " ", "No end of line", "Fog\tlifted.\r\n\r\nA  bell rang. "])
def test_text_with_nothing_to_replace_is_written_as_it_came(text, tmp_path, monkeypatch, capsysbinary):
    (tmp_path / "in.txt").write_bytes(text.encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    for name in (str(tmp_path / "in.txt"), "-"):
        assert cli.main(["convert", name, "--to", "rewrite"]) == 0
        assert capsysbinary.readouterr().out == text.encode()


def test_json_is_answered_in_lines(tmp_path, monkeypatch, capsys):
    records = [to_dict(chained("[1 Ada] came.\n[1 She] sat.")) | {"id": 7, "page": 3}, {"text": "Fog.\n"}]
    lines = "".join(f"{json.dumps(record)}\n" for record in records)
    (tmp_path / "in.jsonl").write_text(lines)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    for name in (str(tmp_path / "in.jsonl"), "-"):
        assert cli.main(["convert", name, "--to", "rewrite"]) == 0
        first, second = map(json.loads, capsys.readouterr().out.splitlines())
        assert (first["id"], first["page"], first["text"]) == (7, 3, "Ada came.\nAda sat.")
        assert [(r["start"], r["end"], r["original"]) for r in first["replacements"]] == [(10, 13, "She")]
        assert (second["text"], second["replacements"]) == ("Fog.\n", [])


def test_the_default_model_and_threshold_rewrite_plain_texts():
    resolver = cistell.load()
    assert resolver("Emil Varga painted his fence.").rewrite() == "Emil Varga painted Emil Varga's fence."
    assert resolver("Laura Quist is a vet. She works late.").rewrite().endswith("Laura Quist works late.")

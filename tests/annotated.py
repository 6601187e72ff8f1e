"""One small story in each annotation tool's format. The first file of each is the one to open."""

TEXT = "Ida bought a boat. She is a pilot. The mast broke.\n"
WORDS = TEXT.replace(".", " .").split()

SEMEVAL = """\
#begin document story
1	Ida	Ida	ida	n	v	gen=f	_	2	0	suj	sentence	(person)	_	_	_	(1)
2	bought	buy	bought	v	n	_	_	0	1	sentence	cd	_	_	_	_	_
3	a	a	a	d	d	_	_	4	4	spec	spec	_	_	_	_	(2
4	boat	boat	boat	n	n	_	_	2	2	cd	cd	_	_	_	_	2)
5	.	.	.	f	f	_	_	2	2	f	f	_	_	_	_	_

1	She	she	she	p	p	_	_	2	2	suj	suj	_	_	_	_	(1)
2	is	be	is	v	v	_	_	0	0	sentence	sentence	_	_	_	_	_
3	a	a	a	d	d	_	_	4	4	spec	spec	_	_	_	_	_
4	pilot	pilot	pilot	n	n	_	_	2	2	atr	atr	_	_	_	_	_

#end document story
"""
ANCORA = """\
<?xml version="1.0" encoding="UTF-8"?><article lng="en">
<sentence>
<sn entity="entity1" ne="person"><grup.nom><n wd="Ida" lem="Ida" pos="np00000"/></grup.nom></sn>
<grup.verb><v wd="bought"/></grup.verb>
<sn entity="entity2"><spec><d wd="a"/></spec><grup.nom><n wd="boat"/></grup.nom></sn><f wd="."/>
</sentence>
<sentence>
<sn entity="entity1" coreftype="ident"><grup.nom><p wd="She"/></grup.nom></sn>
<grup.verb><v wd="is"/></grup.verb>
<sn entity="entity1" coreftype="pred" corefsubtype="attrib"><spec><d wd="a"/></spec>
<grup.nom><n wd="pilot"/></grup.nom></sn>
</sentence>
</article>
"""
MATE = """\
<text>
<de id="de_0" type1="np00000" type2="NE-pers">Ida</de> bought <de id="de_1">a boat</de>.
<de id="de_2">She</de><link type="ident" anchor="de_0"/> is
<de id="de_3">a pilot</de><link type="pred" anchor="de_2"/>.
<de id="de_4">The mast</de><link type="bridg" anchor="de_1"/> broke.
</text>
"""
GANN = """\
<?xml version="1.0" encoding="UTF-8"?>
<gann>
<entity id="1" type="/Any/Person" class="SPC" comment="" annotator="1">
  <mention id="1" span="0..3" head="0..3" type="NAM" role="N/A" metonymic="false"/> <!-- text="Ida" head="Ida" -->
  <mention id="2" span="19..22" head="19..22" type="PRO"/> <!-- text="She" head="She" -->
</entity>
<entity id="2" type="/Any/Vehicle/Water" class="SPC">
  <mention id="3" span="11..17" head="13..17" type="NOM"/>
</entity>
</gann>
"""
MUC = """\
<DOC>
<DOCNO> story </DOCNO>
<TXT><p>
<s> <COREF ID="1">Ida</COREF> bought <COREF ID="2" MIN="boat">a boat</COREF>. </s>
<s> <COREF ID="3" TYPE="IDENT" REF="1" STATUS="OPT">She</COREF> is a pilot. </s>
</TXT>
</DOC>
"""
XCONC = """\
<?xml version="1.0"?>
<!DOCTYPE set SYSTEM "scheme.dtd">
<set><sentence><term id="T1" sem="organism">Ida</term> bought <term id="T2">a boat</term>.</sentence>
<sentence><ref id="R1" idref="T1" type="pronominal">She</ref> is
<ref id="R2" idref="R1" type="predicate nominative">a pilot</ref>.</sentence></set>
"""
PHRASE = """\
<PHRASE id="1">Ida</PHRASE> bought <PHRASE id="2">a boat</PHRASE>. <PHRASE id="3">She</PHRASE> is a pilot.
<PHRASE id="4">The mast</PHRASE> broke.
<ANA id="1" loc="I" thread="1" src="3" ant="1" type="PIS"/>
<ANA id="2" loc="I" thread="1" src="4" ant="2" type="NAS"/>
"""
BRAT = """\
T1	Person 0 3	Ida
T2	Vehicle 11 17	a boat
T3	Person 19 22	She
T4	Mention 35 43	The mast
R1	Coreference Arg1:T3 Arg2:T1
R2	Bridging Arg1:T4 Arg2:T2
A1	Number T2 singular
#1	AnnotatorNotes T1	the owner
"""
WEBANNO = """\
#FORMAT=WebAnno TSV 3.3
#T_SP=webanno.custom.Referent|entity
#T_RL=webanno.custom.Coref|type|BT_webanno.custom.Referent


#Text=Ida bought a boat.
1-1	0-3	Ida	person	ana	2-1
1-2	4-10	bought	_	_	_
1-3	11-12	a	object[1]	bridge	3-1[2_1]
1-4	13-17	boat	object[1]	_	_
1-5	17-18	.	_	_	_

#Text=She sails.
2-1	19-22	She	person	_	_
2-2	23-28	sails	_	_	_
2-3	28-29	.	_	_	_

#Text=The mast
3-1	30-33	The	object[2]	_	_
3-2	34-38	mast	object[2]	_	_
"""
SACR = """\
#title: Story

{Ida:EN="p PER",number="sg" Ida} bought {M2:number="sg" a boat}. {Ida:EN="p PER",number="sg" She} is a pilot.

#TOKENIZATION-TYPE:1
"""
KNOWTATOR = """\
<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<knowtator-project><document id="story" text-file="story.txt">
<annotation id="c"><class id="IDENTITY chain"/><span start="0" end="3">Ida</span></annotation>
<annotation id="1"><class id="Noun Phrase"/><span start="0" end="3">Ida</span></annotation>
<annotation id="2"><class id="Noun Phrase"/><span start="11" end="17">a boat</span></annotation>
<annotation id="3"><class id="Noun Phrase"/><span start="19" end="22">She</span></annotation>
<graph-space id="g">
<vertex annotation="c" id="n0"/><vertex annotation="1" id="n1"/><vertex annotation="3" id="n3"/>
<triple subject="n0" object="n1" property="Coreferring strings"/>
<triple subject="n0" object="n3" property="Coreferring strings"/>
</graph-space>
</document></knowtator-project>
"""
MMAX = {
    "story.mmax": "<mmax_project>\n<words>story_words.xml</words>\n</mmax_project>\n",
    "common_paths.xml": """\
<common_paths>
<basedata_path>Basedata/</basedata_path><markable_path>Markables/</markable_path>
<annotations><level name="coref">$_coref_level.xml</level></annotations>
</common_paths>
""",
    "Basedata/story_words.xml": '<!DOCTYPE words SYSTEM "words.dtd">\n<words>\n'
    + "".join(f'<word id="word_{i}">{word}</word>\n' for i, word in enumerate(WORDS, 1))
    + "</words>\n",
    "Markables/story_coref_level.xml": """\
<markables xmlns="www.eml.org/NameSpaces/coref">
<markable id="markable_1" span="word_1" coref_class="set_0" gender="female"/>
<markable id="markable_2" span="word_3..word_4" coref_class="empty"/>
<markable id="markable_3" span="word_6" coref_class="set_0"/>
<markable id="markable_4" span="word_11,word_12" bridged_from="markable_2"/>
</markables>
""",
}

FILES = {
    "semeval": {"story.conll": SEMEVAL},
    "ancora": {"story.xml": ANCORA},
    "mate": {"story.xml": MATE},
    "gann": {"story.xml": GANN, "story.txt": TEXT},
    "muc": {"story.sgml": MUC},
    "xconc": {"story.xml": XCONC},
    "phrase": {"story.xml": PHRASE},
    "brat": {"story.ann": BRAT, "story.txt": TEXT},
    "webanno": {"story.tsv": WEBANNO},
    "sacr": {"story.sacr": SACR},
    "knowtator": {"story.xml": KNOWTATOR, "story.txt": TEXT},
    "mmax": MMAX,
}


def saved(folder, files):
    """The first of these files, once all are in the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))

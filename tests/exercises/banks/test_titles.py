from exercises.banks import convert_bank


def test_questions_with_no_name_and_the_same_text_get_different_titles():
    bank = convert_bank(b"Which? {=a ~b}\n\nWhich? {=c ~d}\n\n::Sum:: 1+1? {#2}\n\n::Sum:: 1+2? {#3}\n")
    assert [one.title for one in bank.imported] == ["Which?", "Which? (2)", "Sum", "Sum"]

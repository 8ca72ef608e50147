"""Common given names by their usual gender.

A model wrote the lists. Names that are common for both genders are left out.
"""

from harness.systems.linguistics.lexicon import Gender

_MASCULINE = """aaron abdul abraham adam adolf adrian ahmad ahmed alan albert alberto alec alexander alexei
    alfonso alfred ali allan allen alvin andre andreas andrei andrew andy angus anthony antoine anton antonio
    archibald archie arnold arthur august augustus barney barry basil ben benedict benjamin bernard bert bill
    billy bob bobby boris brad bradley brandon brendan brett brian bruce bruno bryan caleb calvin carl carlo
    carlos cecil chad charles charlie chester christian christopher chuck clarence claude clifford clive clyde
    cody colin conrad craig curtis cyril damian dan daniel danny darren dave david dean dennis derek dick
    diego dmitri dominic don donald doug douglas duncan dustin dylan earl ed eddie edgar edmund eduardo edward
    edwin eli elijah elliot emil enrique eric erik ernest ernst ethan eugene evan felix ferdinand fernando
    floyd francesco francis francisco frank franklin franz fred freddie frederick friedrich fritz gabriel
    gareth gary gavin geoff geoffrey georg george georges gerald gerard gilbert giovanni giuseppe glen glenn
    gordon graham grant greg gregory gustav hank hans harold harry harvey hassan hector heinrich henri henry
    herbert herman homer horace howard hubert hugh hugo ian ibrahim igor isaac ivan jack jacob jacques jake
    james jared jason javier jay jeff jeffrey jeremy jerome jerry jesse jesus jim jimmy joe joel joey johann
    johannes john johnny jon jonathan jorge jose josef joseph josh joshua juan jules julian julius justin karl
    keith ken kenneth kenny kevin kurt kyle lance larry laurence lawrence leo leon leonard leopold lester
    lewis liam lionel lloyd lorenzo louis lucas ludwig luigi luis luke malcolm manuel marc marcel marco marcus
    mario mark martin marvin matt matthew maurice max michael michel mick miguel mike mikhail milton mohamed
    mohammad mohammed morris moses muhammad nathan nathaniel ned neil nelson nicholas nick nicolas nigel
    nikolai noah norman oliver omar oscar otto owen pablo paolo patrick paul pedro percy pete peter phil
    philip philippe phillip pierre pietro rafael raj ralph randy ray raymond reginald rex ricardo richard rick
    ricky rob robert roberto rodney roger roland ron ronald ross roy rudolf rupert russell ryan samuel scott
    sean sebastian sergei seth shane shawn simon solomon stan stanley stefan stephen steve steven stuart ted
    theodore thomas tim timothy toby todd tom tommy tony travis trevor troy tyler vernon victor vince vincent
    vladimir wallace walter warren wayne wesley wilhelm will william willie wolfgang zach zachary"""
_FEMININE = """abby abigail ada adelaide adele agatha agnes alexandra alice alicia alison allison alma amanda
    amber amelia amy ana andrea angela angie anita ann anna anne annette annie april audrey augusta barbara
    beatrice becky belinda bella bertha beth betsy betty beverly blanche bonnie brenda bridget britney
    brittany brooke caitlin camilla carla carly carmen carol caroline carolyn carrie cassandra cassie
    catherine cathy cecilia celia charlotte cheryl chloe christina christine cindy claire clara clare claudia
    colleen connie constance cora courtney crystal cynthia daisy danielle daphne dawn debbie deborah debra
    denise diana diane dolly donna dora doris dorothy edith edna eileen elaine eleanor elena elisabeth eliza
    elizabeth ella ellen ellie elsa elsie emily emma erica erika erin esther ethel eva eve evelyn fanny fatima
    fiona flora florence frances gail gemma georgina geraldine gertrude gillian gina gladys gloria grace greta
    gwen hannah harriet hazel heather heidi helen helena henrietta hilary hilda hillary holly ida ingrid irene
    irina iris isabel isabella isabelle ivy jacqueline jane janet janice jasmine jeanne jenna jennifer jenny
    jessica jill joan joanna joanne johanna josephine joyce judith judy julia julie juliet karen kate
    katharine katherine kathleen kathryn kathy katie katy kay kimberly kirsten kitty kristen kristin kylie
    laura lauren leah lena lillian lily linda lindsay lisa liz lizzie lois lola lori lorraine louisa louise
    lucia lucille lucy lydia lynn mabel madeleine madeline maggie mandy marcia margaret margarita margot
    marguerite maria marian marianne marie marilyn marina marion marjorie martha mary matilda maud maureen
    maya meg megan melanie melissa mia michelle mildred minnie miranda miriam molly mona monica muriel myra
    nadia nancy naomi natalia natalie natasha nell nellie nicola nicole nikki nina nora norma olga olivia
    paige pam pamela patricia patty paula pauline pearl peggy penelope penny phoebe phyllis polly priscilla
    rachel rebecca regina renee rita roberta rosa rose rosemary rosie ruby ruth sabrina sally samantha sandra
    sara sarah selena serena shannon sharon sheila shirley silvia sofia sonia sophia sophie stacey stella
    stephanie sue susan susanna susie suzanne sylvia tamara tammy tanya tara tatiana teresa tess theresa
    tiffany tina tracy ursula valerie vanessa vera veronica vicky victoria viola violet virginia vivian wanda
    wendy whitney yvonne zoe"""

GIVEN_NAMES: dict[str, Gender] = {
    **dict.fromkeys(_MASCULINE.split(), "masculine"),
    **dict.fromkeys(_FEMININE.split(), "feminine"),
}

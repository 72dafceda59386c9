//! The problem as people paste it: `deadends = [...], target = "0202"`, or a list and a code.

use super::draft::{Draft, Key};
use super::lexer::{Lexer, Token};
use crate::failure::{Failure, quoted};

pub fn read(draft: &mut Draft, lexer: &mut Lexer) -> Result<(), Failure> {
    while draft.fault.is_none() {
        match lexer.next()? {
            Token::End if draft.is_blank() => {
                return Err(lexer.error(
                    "there is no puzzle here: the file is empty, or has no deadends and no target",
                ));
            }
            Token::End => break,
            Token::Comma => {}
            Token::Open('[') => {
                lexer.unread();
                draft.read_value(Key::Deadends, lexer)?;
            }
            Token::Quoted | Token::Word => read_statement(draft, lexer)?,
            _ => return Err(lexer.expected("a key, a list of deadends or a target")),
        }
    }
    Ok(())
}

fn is_one_of(word: &str, labels: &[&str]) -> bool {
    labels.iter().any(|label| word.eq_ignore_ascii_case(label))
}

const INPUT: [&str; 2] = ["input", "输入"];

/// Reads whatever begins with the text that was the last token.
fn read_statement(draft: &mut Draft, lexer: &mut Lexer) -> Result<(), Failure> {
    let (word, place, following) = (lexer.text.clone(), lexer.place(), lexer.next_on_line()?);
    let (is_bare, is_assigned) =
        (lexer.last() == Token::Word, matches!(following, Some(':' | '=' | '：')));
    let key = Key::named(&word).or(is_one_of(&word, &["输出"]).then_some(Key::Ignored));
    // Quoted and alone, a word such as "start" is a letter lock's code.
    if (key.is_some() || is_one_of(&word, &INPUT)) && (is_assigned || is_bare) {
        if is_assigned {
            lexer.next()?;
        }
        return key.map_or(Ok(()), |key| draft.read_value(key, lexer));
    }
    if is_assigned && is_one_of(&word, &["explanation", "解释"]) {
        return skip_explanation(lexer);
    }
    if is_assigned {
        return Err(Key::unknown(&word, place));
    }
    if is_bare && draft.is_blank() && following.is_some_and(char::is_alphanumeric) {
        let line = format!("{word} {}", lexer.rest_of_line()?);
        let is_number =
            |word: &str| word.len() > 1 && word.chars().all(|c| c.is_ascii_digit() || c == '-');
        let has_data =
            line.contains(['[', '=', '"', '“']) || line.split([' ', ',', ':']).any(is_number);
        let cause = || {
            format!(
                "cannot tell what {} means; write key = value, or start a title with #",
                quoted(&line)
            )
        };
        return if has_data { Err(Failure::at(place, cause())) } else { Ok(()) };
    }
    if draft.has(Key::Target) {
        return Err(Failure::at(
            place,
            format!("{} stands alone, but the target is already given", quoted(&word)),
        ));
    }
    lexer.unread();
    draft.read_value(Key::Target, lexer)
}

/// An explanation is prose to the end, unless more of a puzzle hides in it.
fn skip_explanation(lexer: &mut Lexer) -> Result<(), Failure> {
    loop {
        lexer.rest_of_line()?;
        match lexer.next()? {
            Token::End => return Ok(()),
            Token::Word if is_one_of(&lexer.text, &INPUT) || Key::named(&lexer.text).is_some() => {
                if matches!(lexer.next_on_line()?, Some(':' | '=' | '：')) {
                    lexer.unread();
                    return Ok(());
                }
            }
            _ => {}
        }
    }
}

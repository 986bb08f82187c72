#include "collapse/format/text/folded_survey.h"

#include "base/lines.h"
#include "collapse/format/text/folded_line.h"
#include "collapse/format/text/messages.h"

struct survey {
    size_t stacks, others;
    size_t deep_stacks, words; /* among the stacks: those of several frames, and of one word */
    size_t with_two_counts;
    bool repeats; /* two adjacent two-count lines have the same stack */
};

static bool is_numbers(struct fg_text stack)
{
    while (stack.length && (fg_is_digit(*stack.data) || *stack.data == '.' || *stack.data == ' '))
        stack = fg_text_from(stack, stack.data + 1);
    return !stack.length;
}

/* A row of a table or a line of code can end in a number too. */
static bool is_row_or_code(struct fg_text stack)
{
    return !fg_text_first(stack, ';') &&
           (fg_text_find(stack, "  ") || fg_text_first(stack, '\t') || fg_text_ends(stack, ":") ||
            fg_text_ends(stack, " =") || fg_text_ends(stack, " //") || fg_text_ends(stack, " #"));
}

static bool is_ignored(struct fg_text text)
{
    struct fg_folded_line line;
    return !text.length || fg_folded_is_comment(text) ||
           fg_folded_split_frameless(text, false, &line) == FG_COUNT_VALID ||
           fg_folded_split_frameless(text, true, &line) == FG_COUNT_VALID;
}

static struct survey take_survey(struct fg_text head)
{
    struct survey survey = {0};
    struct fg_text previous = FG_TEXT("");
    struct fg_lines lines = fg_lines_of(head);
    for (struct fg_text text; fg_lines_next(&lines, &text);) {
        if (is_ignored(text))
            continue;
        struct fg_folded_line line;
        bool is_stack =
            fg_folded_split(text, false, &line) != FG_COUNT_NONE && !is_row_or_code(line.stack);
        struct fg_folded_line pair;
        bool has_two = fg_folded_split(text, true, &pair) == FG_COUNT_VALID;
        line = has_two ? pair : line;
        if (!is_stack) {
            survey.others += !fg_message_find(text);
        } else if (!is_numbers(line.stack)) {
            survey.stacks++;
            survey.deep_stacks += fg_folded_is_deep(line.stack);
            survey.words += !fg_text_first(line.stack, ' ') && !fg_folded_is_deep(line.stack);
            survey.with_two_counts += has_two;
            survey.repeats |= has_two && fg_text_equal(line.stack, previous);
            previous = has_two ? line.stack : previous;
        }
    }
    return survey;
}

/* Most text has some line that ends in a number. So stacks must be most of the lines, or stand out
 * from a log by their semicolons. A name may end in a number too, so in a diff every line must have
 * two counts. difffolded.pl also never lists a stack twice. */
bool fg_folded_probe(struct fg_text head, bool two_counts)
{
    enum { WORDS_FOR_A_DEEP_STACK = 10 };
    struct survey survey = take_survey(head);
    bool is_binary = fg_text_first(head, '\0') && survey.others > survey.deep_stacks;
    if (is_binary || (two_counts && (survey.with_two_counts < survey.stacks || survey.repeats)))
        return false;
    return survey.stacks > survey.others * 2 ||
           survey.deep_stacks * WORDS_FOR_A_DEEP_STACK > survey.words;
}

struct opening {
    char text[16];
    size_t length;
};

/* The line's first word, with a 0 for each number, as "INFO" or "0-0-0". */
static struct opening opening_of(struct fg_text line)
{
    struct opening opening = {0};
    struct fg_text word = fg_text_take_word(&line);
    for (size_t i = 0; i < word.length && opening.length < sizeof opening.text; i++) {
        if (!fg_is_digit(word.data[i]))
            opening.text[opening.length++] = word.data[i];
        else if (!i || !fg_is_digit(word.data[i - 1]))
            opening.text[opening.length++] = '0';
    }
    return opening;
}

void fg_log_learn(struct fg_names *openings, struct fg_text head)
{
    struct fg_lines lines = fg_lines_of(head);
    for (struct fg_text text; fg_lines_next(&lines, &text);) {
        if (is_ignored(text) || fg_message_find(text) ||
            fg_folded_split(text, false, &(struct fg_folded_line){0}) != FG_COUNT_NONE)
            continue;
        struct opening opening = opening_of(text);
        fg_names_intern(openings, (struct fg_text){opening.text, opening.length});
    }
}

bool fg_log_has(const struct fg_names *openings, struct fg_text stack)
{
    if (!openings->texts.count || !fg_folded_is_sentence(stack))
        return false;
    struct opening opening = opening_of(stack);
    return fg_names_find(openings, (struct fg_text){opening.text, opening.length},
                         &(fg_name_id){0});
}

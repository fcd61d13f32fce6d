// Claude Code asks its questions as a request to use one tool.
import type { PermissionRequest } from "$lib/transport";

export interface Question {
  question: string;
  multiSelect?: boolean;
  options: { label: string; description?: string }[];
}

export function isQuestion(request: PermissionRequest) {
  return request.tool === "AskUserQuestion";
}

function isWellFormed(asked: Partial<Question> | null) {
  const { question, options } = asked ?? {};
  const hasLabels =
    Array.isArray(options) && options.every((one) => typeof one?.label === "string");
  return typeof question === "string" && hasLabels;
}

/** Empty for an input of another shape, which then stays the terminal's. */
export function questionsIn({ input }: PermissionRequest): Question[] {
  const questions = (input as { questions?: unknown } | null)?.questions;
  return Array.isArray(questions) && questions.every(isWellFormed) ? questions : [];
}

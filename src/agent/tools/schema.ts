import * as z from 'zod/mini';
import type { ParameterSchema, ToolSchema } from '../../services/models/types.ts';
import type { Tool } from './tool.ts';

export const requiredText = z.string().check(z.minLength(1));

const schemas = new WeakMap<object, ToolSchema>();

/** A tool as the model is told of it: only what Ollama keeps, as every token is read in every request. */
export function schemaOf(tool: Pick<Tool, 'name' | 'description' | 'schema'>): ToolSchema {
  const known = schemas.get(tool);
  if (known) return known;
  const full = z.toJSONSchema(tool.schema, { io: 'input' });
  const properties = Object.entries(full.properties as Record<string, ParameterSchema>).map(([name, property]) => {
    const { type, description, enum: values, items } = property;
    return [name, { type, description, enum: values, items: items && { type: items.type ?? 'object' } }];
  });
  const parameters = { type: 'object', properties: Object.fromEntries(properties), required: full.required } as const;
  const schema = { name: tool.name, description: tool.description, parameters };
  schemas.set(tool, schema);
  return schema;
}

/** Such as `grep{pattern, path?}: Search the files`. */
export function signatureOf({ name, description, parameters }: ToolSchema): string {
  const fields = Object.entries(parameters.properties).map(([field, property]) => {
    const optional = parameters.required?.includes(field) ? '' : '?';
    const type = property.enum?.join('|') ?? property.type;
    return field + optional + (type === 'string' ? '' : `: ${type}`);
  });
  return `${name}{${fields.join(', ')}}: ${description}`;
}

import * as z from 'zod';

/** The chart's `store` value, which charts/rollyard/values.yaml explains. */
export const storeSettingsSchema = z.object({
  size: z.string().regex(/^[0-9]+[MGT]i?$/),
  storageClassName: z.string(),
  retentionDays: z.int().min(1),
  s3: z.object({
    bucket: z.string(),
    prefix: z.string().regex(/^(.*\/)?$/),
    endpoint: z.string().regex(/^(https?:\/\/\S+)?$/),
    region: z.string().min(1),
    secretName: z.string(),
  }),
});
export type StoreSettings = z.infer<typeof storeSettingsSchema>;

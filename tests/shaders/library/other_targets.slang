// Code for other targets may name what only they have.
// EXPECT int: 3 4 7
RWStructuredBuffer<int> output;
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback;
Texture2D texture;
SamplerState sampler;

int sampleCount()
{
    __target_switch
    {
    case hlsl:
        feedback.WriteSamplerFeedbackBias(texture, sampler, 0.5, 1);
        return GetRenderTargetSampleCount();
    default:
        return 3;
    }
}

[shader("compute")] void main()
{
    output[0] = sampleCount();
    __atomic_add(output[1], int(TRAVERSABLE_TRANSFORM_TYPE_INSTANCE));
    __atomic_compare_exchange(output[2], 0, 6);
    __atomic_increment(output[2], MemoryOrder.Release);
}
